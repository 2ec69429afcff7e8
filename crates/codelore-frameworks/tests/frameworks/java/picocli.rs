use expect_test::expect;

use crate::{check_settings, check_tasks};

const PROGRAM: &str = r#"
//- src/main/java/Shop.java
import picocli.CommandLine;
import picocli.CommandLine.*;
@Command(name = "shop", subcommands = {Database.class, CommandLine.HelpCommand.class})
class Shop { @Option(names = {"-v", "--verbose"}, description = {"Say", "more."}) boolean verbose; }
@CommandLine.Command(name = "db", description = "Looks after the data.")
class Database implements Runnable {
    @Option(names = "--pool") int pool = 4;
    public void run() {}
    @Command void migrate(@Option(names = "--to", defaultValue = "latest") String version) {}
}"#;

#[test]
fn options_are_flags() {
    check_settings(
        PROGRAM,
        expect![[r#"
        Flag --pool = "4" src/main/java/Shop.java:7
        Flag --to = "latest" src/main/java/Shop.java:9
        Flag --verbose src/main/java/Shop.java:4 # Say more.
    "#]],
    );
}

#[test]
fn classes_and_methods_are_subcommands() {
    check_tasks(
        PROGRAM,
        expect![[r#"
        Program shop db src/main/java/Shop.java:6 $ shop db runs src/main/java/Shop.java#Database.run # Looks after the data.
        Program shop db migrate src/main/java/Shop.java:9 $ shop db migrate runs src/main/java/Shop.java#Database.migrate
    "#]],
    );
}
