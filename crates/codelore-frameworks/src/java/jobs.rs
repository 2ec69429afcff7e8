//! Methods that run on a schedule, or for each message of a queue.

use super::annotated::Annotated;
use super::annotation::Annotation;
use super::settings::note_placeholders;
use crate::application::{Task, TaskKind};
use crate::findings::Findings;

/// Each annotation, the one that repeats it, and the elements that say when it runs.
const JOBS: &[(&str, &str, &[&str])] = &[
    (
        "org.springframework.scheduling.annotation.Scheduled",
        "org.springframework.scheduling.annotation.Schedules",
        &["cron", "fixedDelay", "fixedDelayString", "fixedRate", "fixedRateString", "timeUnit"],
    ),
    ("io.quarkus.scheduler.Scheduled", "", &["cron", "every"]),
    (
        "jakarta.ejb.Schedule",
        "jakarta.ejb.Schedules",
        &["dayOfMonth", "dayOfWeek", "hour", "minute", "second"],
    ),
    ("com.xxl.job.core.handler.annotation.XxlJob", "", &["value"]),
    (
        "org.springframework.kafka.annotation.KafkaListener",
        "org.springframework.kafka.annotation.KafkaListeners",
        &["topics", "topicPattern"],
    ),
    (
        "org.springframework.amqp.rabbit.annotation.RabbitListener",
        "org.springframework.amqp.rabbit.annotation.RabbitListeners",
        &["queues"],
    ),
    (
        "org.springframework.jms.annotation.JmsListener",
        "org.springframework.jms.annotation.JmsListeners",
        &["destination"],
    ),
    ("org.springframework.pulsar.annotation.PulsarListener", "", &["topics"]),
    ("org.springframework.cloud.stream.annotation.StreamListener", "", &["value", "target"]),
    ("io.awspring.cloud.sqs.annotation.SqsListener", "", &["value", "queueNames"]),
    ("org.apache.rocketmq.spring.annotation.RocketMQMessageListener", "", &["topic"]),
    ("org.eclipse.microprofile.reactive.messaging.Incoming", "", &["value"]),
    ("jakarta.ejb.MessageDriven", "", &["mappedName"]),
];

pub(super) fn read(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    for &(path, repeater, elements) in JOBS {
        for (symbol, bearer) in annotated.declarations(&[path, repeater]) {
            let mut all = Annotation::all_on(annotated.run, bearer, path);
            all.extend(
                annotated.find(bearer, repeater).into_iter().flat_map(|it| it.nested(&["value"])),
            );
            let mut triggers = Vec::new();
            for annotation in &all {
                let mut parts = Vec::new();
                for element in elements {
                    let shown = annotation.items(&[element]).into_iter().map(|value| {
                        let text = value.text().unwrap_or_else(|| value.written());
                        note_placeholders(&text, annotation.place(), found);
                        Some(annotated.configuration.expand(symbol.file, &text))
                            .filter(|known| !known.contains(crate::UNKNOWN_PART))
                            .unwrap_or(text)
                    });
                    let shown = shown.collect::<Vec<_>>().join(", ");
                    let label = if *element == "value" {
                        path.rsplit('.').next().unwrap_or(path)
                    } else {
                        element
                    };
                    parts.extend((!shown.is_empty()).then(|| format!("{label} {shown}")));
                }
                triggers.extend((!parts.is_empty()).then(|| parts.join(", ")));
            }
            found.tasks.push(Task {
                kind: TaskKind::Job,
                name: annotated
                    .run
                    .codebase()
                    .project
                    .facts(symbol.file)
                    .qualified_name(symbol.definition),
                place: bearer.place(),
                command: None,
                folder: String::new(),
                detail: (!triggers.is_empty()).then(|| triggers.join("; ")),
                handler: Some(symbol),
            });
        }
    }
}
