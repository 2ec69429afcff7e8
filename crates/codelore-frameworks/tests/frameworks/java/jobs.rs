use expect_test::expect;

use crate::check_tasks;

#[test]
fn scheduled_methods_and_listeners_are_jobs() {
    check_tasks(
        r#"
//- src/main/java/Jobs.java
import org.quartz.Job;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.scheduling.annotation.*;
class Jobs {
    @Scheduled(cron = "${sweep.cron:0 0 * * * *}") void sweep() {}
    @Schedules({@Scheduled(fixedRate = 60 * 1000), @Scheduled(cron = "${late}")}) void poll() {}
    @KafkaListener(topics = {"paid", "sent"}) void hear(String message) {}
    @Async void later() {}
}
"#,
        expect![[r#"
            Job Jobs.hear src/main/java/Jobs.java:7 runs src/main/java/Jobs.java#Jobs.hear # topics paid, sent
            Job Jobs.poll src/main/java/Jobs.java:6 runs src/main/java/Jobs.java#Jobs.poll # fixedRate 60 * 1000; cron ${late}
            Job Jobs.sweep src/main/java/Jobs.java:5 runs src/main/java/Jobs.java#Jobs.sweep # cron 0 0 * * * *
            src/main/java/Jobs.java:1 no rule for Quartz
        "#]],
    );
}
