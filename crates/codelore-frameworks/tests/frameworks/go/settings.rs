//! Environment variables, keys of configuration and flags.

use expect_test::expect;

use crate::check_settings;

#[test]
fn variables_are_read_through_wrappers() {
    check_settings(
        r#"
//- go.mod
module shop
//- env/env.go
package env
import "os"
type Key string
const Region Key = "REGION"
func (k Key) Get() string { return os.Getenv("SHOP_" + string(k)) }
func Or(name, otherwise string) string {
    if value, ok := os.LookupEnv(name); ok { return value }
    return otherwise
}
//- main.go
package main
import ("cmp"; "os"; "shop/env")
func main() {
    env.Or("PORT", "8080")
    env.Region.Get()
    env.Key("ZONE").Get()
    _ = cmp.Or(os.Getenv("HOST"), "localhost")
    mode := os.Getenv("MODE")
    if mode == "" { mode = "dev" }
    print(mode)
}
"#,
        expect![[r#"
            Env HOST = "localhost" main.go:7
            Env MODE = "dev" main.go:8
            Env PORT = "8080" main.go:4
            Env SHOP_REGION env/env.go:5
            Env SHOP_ZONE main.go:6
        "#]],
    );
}

#[test]
fn viper_takes_keys_from_variables() {
    check_settings(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("strings"; "github.com/spf13/viper")
type Config struct {
    Mail struct { From string `mapstructure:"sender"` }
}
func main() {
    viper.SetEnvPrefix("shop")
    viper.SetEnvKeyReplacer(strings.NewReplacer(".", "_"))
    viper.AutomaticEnv()
    viper.SetDefault("http.port", 80)
    viper.GetInt("HTTP.Port")
    var config Config
    viper.Unmarshal(&config)
    other := viper.New()
    other.BindEnv("theme", "COLOURS")
    other.Sub("cache").GetDuration("age")
}
"#,
        expect![[r#"
            Env COLOURS main.go:15
            Env SHOP_HTTP_PORT = "80" main.go:10 and main.go:11
            Env SHOP_MAIL_SENDER main.go:4
            Config cache.age main.go:16
            Config http.port = "80" main.go:10 and main.go:11
            Config mail.sender main.go:4
            Config theme main.go:15
        "#]],
    );
}

#[test]
fn tags_name_variables() {
    check_settings(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("github.com/caarlos0/env/v11"; "github.com/ilyakaznacheev/cleanenv"; "github.com/kelseyhightower/envconfig")
type Store struct { URL string `env:"URL,required"` }
type First struct {
    Port int `env:"PORT" envDefault:"80"`
    Store Store `envPrefix:"DB_"`
}
type Second struct {
    MaxHTTPConns int `split_words:"true" default:"4" desc:"How many at once"`
    Store Store `envconfig:"pg"`
    Skipped int `ignored:"true"`
}
var third struct { Level string `env:"LEVEL,LOG_LEVEL" env-default:"info"` }
type Unread struct { Name string `env:"UNREAD"` }
func main() {
    env.ParseAsWithOptions[First](env.Options{Prefix: "A_"})
    envconfig.Process("b", &Second{})
    cleanenv.ReadEnv(&third)
}
"#,
        expect![[r#"
            Env A_DB_URL main.go:3
            Env A_PORT = "80" main.go:5
            Env B_MAX_HTTP_CONNS = "4" main.go:9 # How many at once
            Env B_PG_URL main.go:3
            Env LEVEL = "info" main.go:13
            Env LOG_LEVEL = "info" main.go:13
        "#]],
    );
}

#[test]
fn flags_have_defaults_and_help() {
    check_settings(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("flag"; "time"; "github.com/spf13/cobra"; "github.com/spf13/pflag"; "github.com/urfave/cli/v2")
var wait = flag.Duration("wait", 5*time.Second, "How long to wait")
func main() {
    var name string
    flag.NewFlagSet("add", flag.ExitOnError).StringVar(&name, "name", "guest", "Who")
    pflag.IP("bind", nil, "Address")
    pflag.CountP("verbose", "v", "Say more")
    command := &cobra.Command{}
    command.PersistentFlags().StringSliceVarP(nil, "tag", "t", []string{"a", "b"}, "Tags")
    command.Flags().GetString("unlisted")
    _ = []cli.Flag{&cli.IntFlag{Name: "depth", Value: -1, EnvVars: []string{"DEPTH"}}}
}
"#,
        expect![[r#"
            Env DEPTH = "-1" main.go:12
            Flag --bind main.go:7 # Address
            Flag --depth = "-1" main.go:12
            Flag --tag = "[a, b]" main.go:10 # Tags
            Flag --verbose main.go:8 # Say more
            Flag -name = "guest" main.go:6 # Who
            Flag -wait = "5*time.Second" main.go:3 # How long to wait
        "#]],
    );
}

#[test]
fn go_envconfig_has_prefixes_in_tags_and_in_sources() {
    check_settings(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("context"; "github.com/sethvargo/go-envconfig")
type Cache struct { Size int `env:"SIZE, default=8"` }
type Plain struct {
    Port int `env:"PORT, required"`
    Cache *Cache `env:", prefix=CACHE_"`
}
func load(ctx context.Context) {
    var plain Plain
    var cache Cache
    envconfig.Process(ctx, &plain)
    envconfig.ProcessWith(ctx, &envconfig.Config{
        Target: &cache,
        Lookuper: envconfig.PrefixLookuper("NEW_", envconfig.OsLookuper()),
    })
    envconfig.ProcessWith(ctx, &cache, envconfig.PrefixLookuper("OLD_", envconfig.OsLookuper()))
}
"#,
        expect![[r#"
            Env CACHE_SIZE = "8" main.go:3
            Env NEW_SIZE = "8" main.go:3
            Env OLD_SIZE = "8" main.go:3
            Env PORT main.go:5
        "#]],
    );
}
