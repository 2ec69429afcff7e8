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

#[test]
fn each_scheduler_is_read_in_each_of_its_forms() {
    check_tasks(
        r#"
//- clock.js
import { CronJob } from 'cron';
import { Cron } from 'croner';
import schedule from 'node-schedule';
function sweep() {}
new CronJob('0 1 * * *', sweep, null, true, 'UTC');
CronJob.from({ cronTime: '0 2 * * *', onTick: sweep, name: 'from' });
new Cron('0 3 * * *', { name: 'options first' }, sweep);
new Cron('0 4 * * *', sweep, { name: 'options last' });
new Cron('0 5 * * *', { name: 'later' }).schedule(sweep);
new Cron('0 6 * * *').nextRun();
Deno.cron('hourly', { hour: { every: 1 } }, sweep);
Deno.cron('retried', '0 7 * * *', { backoffSchedule: [10] }, sweep);
schedule.scheduleJob('by rule', { hour: 8 }, sweep);
const backup = new CronJob('0 9 * * *', () => {});
export function startJobs() {
  schedule.scheduleJob('0 10 * * *', () => {});
  schedule.scheduleJob('0 10 * * *', () => {});
}
"#,
        expect![[r#"
            Job backup clock.js:14 # 0 9 * * *
            Job by rule clock.js:13 runs clock.js#sweep # { hour: 8 }
            Job from clock.js:6 runs clock.js#sweep # 0 2 * * *
            Job hourly clock.js:11 runs clock.js#sweep # { hour: { every: 1 } }
            Job later clock.js:9 runs clock.js#sweep # 0 5 * * *
            Job options first clock.js:7 runs clock.js#sweep # 0 3 * * *
            Job options last clock.js:8 runs clock.js#sweep # 0 4 * * *
            Job retried clock.js:12 runs clock.js#sweep # 0 7 * * *
            Job startJobs at line 16 clock.js:16 # 0 10 * * *
            Job startJobs at line 17 clock.js:17 # 0 10 * * *
            Job sweep clock.js:5 runs clock.js#sweep # 0 1 * * *
        "#]],
    );
}

#[test]
fn bull_and_agenda_have_named_jobs() {
    check_tasks(
        r#"
//- queues.js
const Queue = require('bull');
const { Agenda } = require('agenda');
function work() {}
new Queue('mail').process(work);
new Queue('video').process(4, work);
new Queue('image').process('crop', 2, work);
new Queue('audio').process('/workers/audio.js');
const agenda = new Agenda({});
agenda.define('digest', work, { concurrency: 1 });
agenda.define('purge', { priority: 10 }, work);
agenda.every('2 hours', ['digest']);
"#,
        expect![[r#"
            Job audio queues.js:7
            Job digest queues.js:9 runs queues.js#work # 2 hours
            Job image crop queues.js:6 runs queues.js#work
            Job mail queues.js:4 runs queues.js#work
            Job purge queues.js:10 runs queues.js#work
            Job video queues.js:5 runs queues.js#work
        "#]],
    );
}
