use expect_test::expect;

use crate::check_settings;

#[test]
fn variables_are_read_in_many_ways() {
    check_settings(
        r#"
//- direct.ts
import { env } from 'node:process';
const { PORT = 3000, HOST: host } = process.env;
const wait = Number(env['WAIT'] ?? 60 * 1000);
const mode = import.meta.env.MODE + import.meta.env.VITE_URL;
Deno.env.get('OF_DENO') || Bun.env.OF_BUN;
process.env.ONLY_WRITTEN = '1';
export const need = (name: string, otherwise?: string) => process.env[name] ?? otherwise;
function namesake(process) { return process.env.NOT_ONE; }
//- wrapped.ts
import { need } from './direct';
import { SECRET } from '$env/static/private';
import { env } from '$env/dynamic/public';
need('REGION', 'north');
env.PUBLIC_NAME;
//- service.ts
import { ConfigService } from '@nestjs/config';
import config from 'config';
class Mail {
  constructor(private readonly settings: ConfigService) {}
  send() { this.settings.get<string>('MAIL_HOST', 'localhost'); this.settings.getOrThrow('mail.from'); }
}
config.get('db.pool');
"#,
        expect![[r#"
            Env HOST direct.ts:2
            Env MAIL_HOST = "localhost" service.ts:5
            Env OF_BUN direct.ts:5
            Env OF_DENO direct.ts:5
            Env PORT = "3000" direct.ts:2
            Env PUBLIC_NAME wrapped.ts:5
            Env REGION = "north" wrapped.ts:4
            Env SECRET wrapped.ts:2
            Env VITE_URL direct.ts:4
            Env WAIT = "60 * 1000" direct.ts:3
            Config db.pool service.ts:7
            Config mail.from service.ts:5
        "#]],
    );
}

#[test]
fn schemas_declare_variables() {
    check_settings(
        r#"
//- schemas.ts
import { createEnv } from '@t3-oss/env-core';
import { cleanEnv, port } from 'envalid';
import Joi from 'joi';
import { z } from 'zod';
cleanEnv(process.env, { ADMIN_PORT: port({ default: 81, desc: 'Where admins connect' }) });
createEnv({ server: { DATABASE_URL: z.string().url() }, runtimeEnv: process.env });
const base = z.object({ LEVEL: z.string().default('info').describe('How much is logged') });
base.extend({ COLOR: z.string() }).parse(process.env);
Joi.object().keys({ SMTP_PORT: Joi.number().default(25) }).unknown().validate(process.env);
z.object({ notOne: z.string() }).parse({});
"#,
        expect![[r#"
            Env ADMIN_PORT = "81" schemas.ts:5 # Where admins connect
            Env COLOR schemas.ts:8
            Env DATABASE_URL schemas.ts:6
            Env LEVEL = "info" schemas.ts:7 # How much is logged
            Env SMTP_PORT = "25" schemas.ts:9
        "#]],
    );
}

#[test]
fn the_environment_is_followed_into_functions() {
    check_settings(
        r#"
//- config.js
import { read } from './read.js';
export function load(env = process.env) { return env.BY_DEFAULT; }
read(process.env);
export default new Proxy(process.env, {});
//- read.js
export const read = (source) => source.HANDED_OVER;
//- user.js
import settings from './config.js';
settings.THROUGH_PROXY;
"#,
        expect![[r#"
            Env BY_DEFAULT config.js:2
            Env HANDED_OVER read.js:1
            Env THROUGH_PROXY user.js:2
        "#]],
    );
}

#[test]
fn convict_env_var_fastify_env_and_nconf_have_settings() {
    check_settings(
        r#"
//- convict.js
const convict = require('convict');
module.exports = convict({
  env: { doc: 'The stage', default: 'dev', env: 'STAGE' },
  db: { port: { format: 'port', default: 5432, env: 'DB_PORT', arg: 'db-port' }, name: 'shop' },
});
//- variables.ts
import * as env from 'env-var';
env.get('WORKERS').required().default('4').asIntPositive();
env.from(process.env).get('REGION').default('north').asString();
//- server.js
const app = require('fastify')();
const schema = { type: 'object', properties: { PORT: { type: 'string', default: 3000 } } };
app.register(require('@fastify/env'), { schema });
//- keys.js
const nconf = require('nconf');
nconf.argv().env().file({ file: 'shop.json' });
nconf.get('cache:size');
"#,
        expect![[r#"
            Env DB_PORT = "5432" convict.js:4
            Env PORT = "3000" server.js:2
            Env REGION = "north" variables.ts:3
            Env STAGE = "dev" convict.js:3 # The stage
            Env WORKERS = "4" variables.ts:2
            Config cache:size keys.js:3
            Config db.name = "shop" convict.js:4
            Config db.port = "5432" convict.js:4
            Config env = "dev" convict.js:3 # The stage
            Flag --db-port = "5432" convict.js:4
        "#]],
    );
}
