//! The queues and schedulers.

use expect_test::expect;

use crate::{check_links, check_tasks};

#[test]
fn jobs_are_listed_with_their_schedules() {
    let fixture = r#"
//- shop/__init__.py
//- shop/queue.py
from celery import Celery
from celery.schedules import crontab
app = Celery()
app.conf.beat_schedule = {"nightly": {"task": "shop.tasks.sweep", "schedule": crontab(hour=3)}}
//- shop/tasks.py
from .queue import app
import cache
@app.task
def sweep(): ...
@app.task(name="mail.send")
def send(): ...
@cache.task
def namesake(): ...
//- shop/others.py
import dramatiq, huey, rq
from apscheduler.schedulers.background import BackgroundScheduler
queue = huey.RedisHuey()
@dramatiq.actor
def resize(): ...
@queue.periodic_task(huey.crontab(minute="0"))
def count(): ...
def ping(): ...
def export(): ...
BackgroundScheduler().add_job(ping, "interval", minutes=5)
rq.Queue().enqueue("shop.others.export")
"#;
    check_tasks(
        fixture,
        expect![[r#"
        Job mail.send shop/tasks.py:6 runs shop/tasks.py#send
        Job shop.others.count shop/others.py:7 runs shop/others.py#count # huey.crontab(minute="0")
        Job shop.others.export shop/others.py:9 runs shop/others.py#export
        Job shop.others.ping shop/others.py:8 runs shop/others.py#ping # interval minutes=5
        Job shop.others.resize shop/others.py:5 runs shop/others.py#resize
        Job shop.tasks.sweep shop/tasks.py:4 runs shop/tasks.py#sweep # crontab(hour=3)
    "#]],
    );
    check_links(
        fixture,
        expect![[r#"
        shop/others.py:11 -> shop/others.py#export Registration
        shop/queue.py:4 -> shop/tasks.py#sweep Registration
    "#]],
    );
}

#[test]
fn a_decorator_of_ours_that_wraps_makes_jobs_of_what_it_decorates() {
    check_tasks(
        r#"
//- worker.py
import dramatiq
def job(function):
    def timed(): function()
    return dramatiq.actor(timed)
//- mail.py
from worker import job
@job
def send(): ...
"#,
        expect![[r#"
            Job mail.send mail.py:3 runs mail.py#send
        "#]],
    );
}
