use expect_test::expect;

use crate::{check_settings, check_tasks};

#[test]
fn commander_and_yargs_have_subcommands() {
    check_tasks(
        r#"
//- package.json
{ "name": "shop", "bin": { "shop": "cli.js" } }
//- cli.js
const { program, Command } = require('commander');
function migrate() {}
const db = program.command('db').description('Work on the database');
db.command('migrate <step>').action(migrate);
program.addCommand(new Command('serve').description('Start the shop'));
//- tool.js
import yargs from 'yargs';
import * as prune from './prune.js';
function clear() {}
yargs(process.argv).scriptName('tool')
  .command('cache', 'Work on the cache', (inner) => inner.command('clear [name]', 'Empty it', {}, clear))
  .command(prune)
  .parse();
//- prune.js
export const command = 'prune';
export const describe = 'Drop old files';
export function handler() {}
"#,
        expect![[r#"
            Program shop cli.js:1 $ node cli.js
            Program shop db cli.js:3 $ shop db # Work on the database
            Program shop db migrate cli.js:4 $ shop db migrate runs cli.js#migrate
            Program shop serve cli.js:5 $ shop serve # Start the shop
            Program tool cache tool.js:5 $ tool cache # Work on the cache
            Program tool cache clear tool.js:5 $ tool cache clear runs tool.js#clear # Empty it
            Program tool prune tool.js:6 $ tool prune runs prune.js#handler # Drop old files
        "#]],
    );
}

#[test]
fn commander_and_yargs_have_flags() {
    check_settings(
        r#"
//- cli.js
import { Command, Option } from 'commander';
import yargs from 'yargs';
new Command()
  .option('-p, --port <number>', 'Where to listen', parseInt, 80)
  .addOption(new Option('--level <name>', 'How much to log').default('info').env('LEVEL'));
yargs(process.argv)
  .option('v', { alias: 'verbose', default: false })
  .command('sync', 'Copy files', { force: { describe: 'Replace them' } });
"#,
        expect![[r#"
            Env LEVEL = "info" cli.js:5 # How much to log
            Flag --force cli.js:8 # Replace them
            Flag --level = "info" cli.js:5 # How much to log
            Flag --port = "80" cli.js:4 # Where to listen
            Flag --verbose = "false" cli.js:7
        "#]],
    );
}

#[test]
fn jobs_have_schedules_or_queues() {
    check_tasks(
        r#"
//- jobs.ts
import cron from 'node-cron';
import { Worker } from 'bullmq';
import { Cron, CronExpression, Interval } from '@nestjs/schedule';
import { Process, Processor } from '@nestjs/bull';
function sweep() {}
function deliver() {}
cron.schedule('0 3 * * *', sweep);
new Worker('mail', deliver);
class Reports {
  @Cron(CronExpression.EVERY_HOUR) build() {}
  @Interval('poll', 5000) check() {}
}
@Processor('video') class Videos { @Process('shrink') shrink() {} }
import { EventPattern } from '@nestjs/microservices';
class Listener { @EventPattern('paid') ship() {} }
"#,
        expect![[r#"
            Job Listener.ship jobs.ts:15 runs jobs.ts#Listener.ship # paid
            Job Reports.build jobs.ts:10 runs jobs.ts#Reports.build # EVERY_HOUR
            Job mail jobs.ts:8 runs jobs.ts#deliver
            Job poll jobs.ts:11 runs jobs.ts#Reports.check # every 5000 ms
            Job sweep jobs.ts:7 runs jobs.ts#sweep # 0 3 * * *
            Job video shrink jobs.ts:13 runs jobs.ts#Videos.shrink
        "#]],
    );
}
