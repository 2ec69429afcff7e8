use expect_test::expect;

use crate::{check_links, check_routes};

#[test]
fn controllers_get_prefixes_versions_and_guards() {
    check_routes(
        r#"
//- main.ts
import { RequestMethod, VersioningType } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { AppModule } from './app.module';
async function start() {
  const app = await NestFactory.create(AppModule);
  app.setGlobalPrefix('api', { exclude: ['de{/*rest}', { path: 'health', method: RequestMethod.GET }] });
  app.enableVersioning({ type: VersioningType.URI, defaultVersion: '1' });
  await app.listen(3000);
}
//- app.module.ts
import { Controller, Get, MiddlewareConsumer, Module, VERSION_NEUTRAL } from '@nestjs/common';
import { APP_GUARD, RouterModule } from '@nestjs/core';
import { CatsModule } from './cats';
class Throttle {}
class Audit {}
@Controller({ path: 'health', version: VERSION_NEUTRAL })
class Health { @Get() check() {} }
@Module({
  imports: [CatsModule, RouterModule.register([{ path: 'zoo', children: [{ path: 'small', module: CatsModule }] }])],
  controllers: [Health],
  providers: [{ provide: APP_GUARD, useClass: Throttle }],
})
export class AppModule {
  configure(consumer: MiddlewareConsumer) { consumer.apply(Audit).exclude('health').forRoutes('*'); }
}
//- cats.ts
import { applyDecorators, Body, Controller, Delete, Get, Module, Post, UseGuards, Version } from '@nestjs/common';
class Owner {}
class Cat {}
const OwnerOnly = () => applyDecorators(UseGuards(Owner));
const Removes = (path: string) => applyDecorators(Delete(path), UseGuards(Owner));
abstract class Listing {
  @Get() list(): Promise<Cat[]> {}
  @Get('hidden') hidden() {}
}
@Controller('cats')
class Cats extends Listing {
  @Post() @Version(['1', '2']) @OwnerOnly() add(@Body() cat: Cat) {}
  @Removes(':id') remove() {}
  hidden() {}
}
@Module({ controllers: [Cats] })
export class CatsModule {}
//- namesake.ts
import { Controller, Get } from './own';
@Controller('no') class Namesake { @Get() get() {} }
//- own.ts
export const Controller = (path) => () => {}, Get = () => () => {};
"#,
        expect![[r#"
            GET /api/v1/zoo/small/cats cats.ts#Listing.list gives Cat[] after Audit, Throttle
            POST /api/v1/zoo/small/cats cats.ts#Cats.add takes Cat after Audit, Throttle, Owner
            DELETE /api/v1/zoo/small/cats/:id cats.ts#Cats.remove after Audit, Throttle, Owner
            POST /api/v2/zoo/small/cats cats.ts#Cats.add takes Cat after Audit, Throttle, Owner
            GET /health app.module.ts#Health.check after Throttle
        "#]],
    );
}

#[test]
fn each_application_serves_its_own_controllers() {
    check_routes(
        r#"
//- apps/admin/main.ts
import { Controller, Get, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
@Controller() class Staff { @Get('staff') list() {} }
@Module({}) class Admin { static withStaff() { return { module: Admin, controllers: [Staff] }; } }
NestFactory.create(Admin.withStaff()).then((app) => { app.setGlobalPrefix('admin'); });
//- apps/shop/main.ts
import { Controller, Get, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
@Controller(['goods', 'wares']) class Goods { @Get() list() {} }
@Module({ controllers: [Goods] }) class Shop {}
NestFactory.create(Shop);
"#,
        expect![[r#"
            GET /admin/staff apps/admin/main.ts#Staff.list
            GET /goods apps/shop/main.ts#Goods.list
            GET /wares apps/shop/main.ts#Goods.list
        "#]],
    );
}

#[test]
fn a_token_leads_to_its_provider() {
    check_links(
        r#"
//- module.ts
import { Module } from '@nestjs/common';
import { CLOCK, DiskStore, Store, SystemClock } from './parts';
@Module({ providers: [
  { provide: Store, useClass: DiskStore },
  { provide: CLOCK, useFactory: () => new SystemClock() },
  { provide: 'backup', useExisting: DiskStore },
] })
class Parts {}
//- parts.ts
export const CLOCK = Symbol('clock');
export abstract class Store {}
export class DiskStore {}
export class SystemClock {}
//- users.ts
import { Inject } from '@nestjs/common';
import { CLOCK, Store } from './parts';
class Orders { constructor(store: Store, @Inject(CLOCK) clock) {} }
class Backups { @Inject('backup') store; }
//- web.ts
import { InjectionToken, inject } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
const LOG = new InjectionToken('log');
class ConsoleLog {}
class Page { log = inject(LOG); }
bootstrapApplication(Page, { providers: [{ provide: LOG, useClass: ConsoleLog }] });
"#,
        expect![[r#"
            users.ts#Orders.constructor -> parts.ts#DiskStore Injection
            users.ts#Orders.constructor -> parts.ts#SystemClock Injection
            users.ts#Backups.store -> parts.ts#DiskStore Injection
            web.ts#Page.log -> web.ts#ConsoleLog Injection
        "#]],
    );
}

#[test]
fn a_prefix_may_come_from_the_configuration() {
    check_routes(
        r#"
//- main.ts
import { Controller, Get, Module } from '@nestjs/common';
import { ConfigModule, ConfigService } from '@nestjs/config';
import { NestFactory } from '@nestjs/core';
import web from './web';
@Controller('goods') class Goods { @Get() list() {} }
@Module({ imports: [ConfigModule.forRoot({ load: [web] })], controllers: [Goods] }) class Shop {}
const app = await NestFactory.create(Shop);
app.setGlobalPrefix(app.get(ConfigService).getOrThrow('web.prefix', { infer: true }));
//- web.ts
import { registerAs } from '@nestjs/config';
export default registerAs('web', () => ({ prefix: process.env.PREFIX || 'rest' }));
"#,
        expect![[r#"
            GET /rest/goods main.ts#Goods.list
        "#]],
    );
}
