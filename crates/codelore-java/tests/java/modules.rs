use expect_test::expect;

use crate::{check_edges, check_project};

#[test]
fn a_module_takes_its_own_class_then_that_of_a_dependency() {
    check_edges(
        "
//- app/pom.xml
<project><artifactId>app</artifactId>
  <dependencies><dependency><artifactId>web</artifactId></dependency></dependencies>
</project>
//- app/src/main/java/p/App.java
package p; class App { Config config; Log log; Spare spare; }
//- app/src/main/java/p/Config.java
package p; class Config {}
//- app/src/test/java/p/AppTest.java
package p; class AppTest { App app; Config config; }
//- app/src/test/java/p/Config.java
package p; class Config {}
//- base/pom.xml
<project><artifactId>base</artifactId></project>
//- base/src/main/java/p/Log.java
package p; class Log {}
//- base/src/main/java/p/Spare.java
package p; class Spare {}
//- core/pom.xml
<project><artifactId>core</artifactId></project>
//- core/src/main/java/p/Config.java
package p; class Config {}
//- core/src/main/java/p/Log.java
package p; class Log {}
//- web/pom.xml
<project><artifactId>web</artifactId>
  <dependencies><dependency><artifactId>core</artifactId></dependency></dependencies>
</project>
",
        expect![[r#"
            app/src/main/java/p/App.java -> app/src/main/java/p/Config.java
            app/src/main/java/p/App.java -> base/src/main/java/p/Spare.java
            app/src/main/java/p/App.java -> core/src/main/java/p/Log.java
            app/src/test/java/p/AppTest.java -> app/src/main/java/p/App.java
            app/src/test/java/p/AppTest.java -> app/src/test/java/p/Config.java
        "#]],
    );
}

#[test]
fn gradle_projects_depend_by_path_and_by_accessor() {
    check_edges(
        r#"
//- settings.gradle
include ':a:store', ':b:store', 'one', 'two'
project(':two').projectDir = file("$rootDir/apps/second")
//- a/store/src/main/java/p/Store.java
package p; class Store {}
//- b/store/src/main/java/p/Store.java
package p; class Store {}
//- one/build.gradle
dependencies { implementation project(path: ':b:store') }
//- one/src/main/java/p/One.java
package p; class One { Store store; }
//- apps/second/second.gradle.kts
dependencies { api(projects.b.store) }
//- apps/second/src/main/java/p/Two.java
package p; class Two { Store store; }
"#,
        expect![[r#"
            apps/second/src/main/java/p/Two.java -> b/store/src/main/java/p/Store.java
            one/src/main/java/p/One.java -> b/store/src/main/java/p/Store.java
        "#]],
    );
}

#[test]
fn main_code_sees_neither_tests_nor_resources() {
    check_edges(
        "
//- lib/src/testFixtures/java/p/Fake.java
package p; class Fake {}
//- src/main/java/p/Main.java
package p; class Main { Fake fake; Sample sample; }
//- src/main/resources/p/Sample.java
package p; class Sample {}
//- src/test/java/p/MainTest.java
package p; class MainTest { Fake fake; }
",
        expect![[r#"
            src/test/java/p/MainTest.java -> lib/src/testFixtures/java/p/Fake.java
        "#]],
    );
}

#[test]
fn copies_of_a_project_keep_to_themselves() {
    check_edges(
        "
//- one/app/pom.xml
<project><artifactId>app</artifactId>
  <dependencies><dependency><artifactId>lib</artifactId></dependency></dependencies>
</project>
//- one/app/src/main/java/p/App.java
package p; class App { Lib lib; }
//- one/lib/pom.xml
<project><artifactId>lib</artifactId></project>
//- one/lib/src/main/java/p/Lib.java
package p; class Lib {}
//- two/app/pom.xml
<project><artifactId>app</artifactId>
  <dependencies><dependency><artifactId>lib</artifactId></dependency></dependencies>
</project>
//- two/app/src/main/java/p/App.java
package p; class App { Lib lib; }
//- two/lib/pom.xml
<project><artifactId>lib</artifactId></project>
//- two/lib/src/main/java/p/Lib.java
package p; class Lib {}
",
        expect![[r#"
            one/app/src/main/java/p/App.java -> one/lib/src/main/java/p/Lib.java
            two/app/src/main/java/p/App.java -> two/lib/src/main/java/p/Lib.java
        "#]],
    );
}

#[test]
fn loose_programs_and_stand_ins_stay_apart() {
    check_edges(
        "
//- day1/Main.java
import java.util.List; class Main { Grid grid; List<String> lines; }
//- day2/Grid.java
class Grid {}
//- emulation/java/util/List.java
package java.util; public interface List<T> {}
",
        expect![[""]],
    );
}

#[test]
fn a_folder_below_the_source_root_still_binds() {
    check_edges(
        "
//- Shop.java
package org.shop; import org.shop.tax.Rate; class Shop { Rate rate; }
//- tax/Rate.java
package org.shop.tax; public class Rate {}
",
        expect![[r#"
            Shop.java -> tax/Rate.java
        "#]],
    );
}

#[test]
fn module_descriptors_require_provide_and_export() {
    check_edges(
        "
//- app/module-info.java
module app { requires lib; provides lib.Plugin with app.Mine; }
//- app/app/Mine.java
package app; import module lib; public class Mine implements Plugin { Secret secret; }
//- lib/module-info.java
module lib { exports lib; }
//- lib/lib/Plugin.java
package lib; public interface Plugin {}
//- lib/lib/inner/Secret.java
package lib.inner; public class Secret {}
",
        expect![[r#"
            app/app/Mine.java -> lib/lib/Plugin.java
            app/app/Mine.java -> lib/module-info.java
            app/module-info.java -> app/app/Mine.java
            app/module-info.java -> lib/lib/Plugin.java
            app/module-info.java -> lib/module-info.java
        "#]],
    );
}

#[test]
fn imports_are_external_or_unresolved_with_a_reason() {
    check_project(
        "
//- pom.xml
<project><artifactId>shop</artifactId><dependencies>
  <dependency><groupId>org.shop.pay</groupId><artifactId>pay</artifactId></dependency>
</dependencies></project>
//- src/main/java/org/shop/Shop.java
package org.shop;
import java.util.Map.Entry;
import static org.junit.Assert.*;
import org.shop.pay.Card;
import org.shop.Gone;
import org.shop.proto.*;
import org.shop.Fake;
import org.shop.Shop.Builder;
import org.shop.ui.Window;
public class Shop {}
//- src/main/kotlin/org/shop/ui/Window.kt
//- src/test/java/org/shop/Fake.java
package org.shop; public class Fake {}
",
        expect![[r#"
            src/main/java/org/shop/Shop.java external java.util
            src/main/java/org/shop/Shop.java external org.junit
            src/main/java/org/shop/Shop.java external org.shop.pay
            src/main/java/org/shop/Shop.java:5 unresolved org.shop.Gone: package org.shop has no class Gone; the build may generate it
            src/main/java/org/shop/Shop.java:6 unresolved org.shop.proto: no file is in package org.shop.proto; the build may generate it
            src/main/java/org/shop/Shop.java:7 unresolved org.shop.Fake: Fake is only in src/test/java/org/shop/Fake.java, which is not compiled with this file
            src/main/java/org/shop/Shop.java:8 unresolved org.shop.Shop.Builder: Shop has no member Builder; the build may generate it
            src/main/java/org/shop/Shop.java:9 unresolved org.shop.ui.Window: Window is in src/main/kotlin/org/shop/ui/Window.kt, whose language is not read
            pom.xml package shop None
            src/test/java/org/shop/Fake.java test
        "#]],
    );
}

#[test]
fn maven_gives_packages_and_programs() {
    check_project(
        "
//- broken/pom.xml
<project><artifactId>
//- pom.xml
<project>
  <!-- <artifactId>old</artifactId> -->
  <artifactId>till</artifactId>
  <description>Counts
    money &amp; coins.</description>
  <developers><developer><name>S&oslash;ren</name></developer></developers>
  <properties><start>p.Till</start></properties>
  <build><mainClass>${start}</mainClass></build>
</project>
//- src/main/java/p/Demo.java
package p; class Demo { void main() {} }
//- src/main/java/p/Other.java
package p; class Other { static void main(int n) {} }
//- src/main/java/p/Server.java
package p; @SpringBootApplication class Server { public static void main(String... words) {} }
//- src/main/java/p/Till.java
package p; class Till { public static void main(String words[]) {} }
",
        expect![[r#"
            pom.xml package till Some("Counts money & coins.")
            src/main/java/p/Demo.java script None
            src/main/java/p/Server.java program Some("till")
            src/main/java/p/Till.java program Some("till")
            broken/pom.xml problem: the root node was opened but never closed
        "#]],
    );
}

#[test]
fn gradle_and_jar_manifests_give_packages_and_programs() {
    check_project(
        r#"
//- settings.gradle.kts
rootProject.name = "tools" // include("old")
include("cli")
//- cli/build.gradle.kts
description = "Runs the tools."
tasks.register("other") { description = "Not the project's." }
application { mainClass.set("p.Cli") }
//- cli/src/main/java/p/Cli.java
package p; class Cli { public static void main(String[] words) {} }
//- src/main/java/p/Jar.java
package p; class Jar { public static void main(String[] words) {} }
//- src/main/resources/META-INF/MANIFEST.MF
Main-Class: p.J
 ar
"#,
        expect![[r#"
            cli/build.gradle.kts package cli Some("Runs the tools.")
            settings.gradle.kts package tools None
            cli/src/main/java/p/Cli.java program Some("cli")
            src/main/java/p/Jar.java program Some("tools")
        "#]],
    );
}

#[test]
fn a_generated_package_of_a_dependency_is_not_external() {
    check_project(
        "
//- app/pom.xml
<project><artifactId>app</artifactId><dependencies>
  <dependency><artifactId>util</artifactId></dependency>
  <dependency><groupId>org.shop</groupId><artifactId>native</artifactId></dependency>
</dependencies></project>
//- app/src/main/java/org/shop/app/App.java
package org.shop.app; import org.shop.util.maps.IntMap; import org.shop.ssl.Key; class App {}
//- util/pom.xml
<project><artifactId>util</artifactId></project>
//- util/src/main/java/org/shop/util/Text.java
package org.shop.util; public class Text {}
",
        expect![[r#"
            app/src/main/java/org/shop/app/App.java external org.shop.ssl
            app/src/main/java/org/shop/app/App.java:1 unresolved org.shop.util.maps.IntMap: no file is in package org.shop.util.maps; the build may generate it
            app/pom.xml package app None
            util/pom.xml package util None
        "#]],
    );
}
