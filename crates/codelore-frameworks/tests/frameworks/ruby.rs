use expect_test::expect;

use crate::{check_entities, check_routes, check_settings};

#[test]
fn rails_nests_routes_by_their_blocks() {
    check_routes(
        r#"
//- config/routes.rb
Rails.application.routes.draw do
  root "photos#index"
  resources :photos, only: [:index, :update] do
    get :preview, on: :member
    collection { post "search" }
    resources :comments, shallow: true, only: %i[create destroy]
  end
  resource :profile, only: :show
  namespace :admin do
    match "/all" => "photos#index", via: [:get, :post]
    draw :reports
  end
  %w[about help].each { |page| get "/#{page}", to: "photos#index" }
  get "photos/latest" if Rails.env.development?
  mount Jobs::Engine => "/jobs"
  devise_for :users
end
//- config/routes/reports.rb
get "reports", controller: :photos, action: :index
//- app/controllers/photos_controller.rb
class PhotosController
  def index; end
  def update; end
  def preview; end
  def search; end
  def latest; end
end
//- app/controllers/admin/photos_controller.rb
class Admin::PhotosController
  def index; end
end
"#,
        expect![[r#"
            GET / app/controllers/photos_controller.rb#PhotosController.index
            GET /about app/controllers/photos_controller.rb#PhotosController.index
            GET /admin/all app/controllers/admin/photos_controller.rb#PhotosController.index
            POST /admin/all app/controllers/admin/photos_controller.rb#PhotosController.index
            GET /admin/reports app/controllers/admin/photos_controller.rb#PhotosController.index
            DELETE /comments/:id ?
            GET /help app/controllers/photos_controller.rb#PhotosController.index
            ANY /jobs Jobs.Engine
            GET /photos app/controllers/photos_controller.rb#PhotosController.index
            PATCH /photos/:id app/controllers/photos_controller.rb#PhotosController.update
            PUT /photos/:id app/controllers/photos_controller.rb#PhotosController.update
            GET /photos/:id/preview app/controllers/photos_controller.rb#PhotosController.preview
            POST /photos/:photo_id/comments ?
            GET /photos/latest app/controllers/photos_controller.rb#PhotosController.latest if Rails.env.development?
            POST /photos/search app/controllers/photos_controller.rb#PhotosController.search
            GET /profile ?
            config/routes.rb:16 not followed: the routes that `devise_for` adds
        "#]],
    );
}

#[test]
fn a_model_has_the_columns_of_the_schema() {
    check_entities(
        r#"
//- config/initializers/patch.rb
class ActiveRecord::Base; def patched; end; end
//- app/models/application_record.rb
class ApplicationRecord < ActiveRecord::Base; self.abstract_class = true; end
//- app/models/person.rb
class Person < ApplicationRecord
  has_many :photos
end
//- app/models/admin.rb
class Admin < Person; end
//- app/models/photo.rb
class Photo < ApplicationRecord
  self.table_name = "pictures#{table_name_suffix}"
  belongs_to :owner, class_name: "Person"
end
//- app/jobs/tidy.rb
def tidy = Photo.where(old: true).delete_all
//- db/schema.rb
ActiveRecord::Schema[7.1].define(version: 1) do
  create_table "people" do |t|
    t.string "name"
    t.index ["name"], name: "by_name"
  end
  create_table "pictures", id: false do |t|
    t.bigint "owner_id"
  end
end
"#,
        expect![[r#"
            Admin in people app/models/admin.rb:1
              id: bigint key
              name: string
              photos -> many Photo
            Person in people app/models/person.rb:1
              id: bigint key
              name: string
              photos -> many Photo
            Photo in pictures app/models/photo.rb:1
              owner_id: bigint
              owner -> Person
              written at app/jobs/tidy.rb:1
        "#]],
    );
}

#[test]
fn variables_are_read_with_their_defaults() {
    check_settings(
        r#"
//- config/puma.rb
port ENV.fetch("PORT", 3000)
threads ENV.fetch("THREADS") { 5 }
host = ENV["HOST"] || "localhost"
ENV.values_at("LOW", "HIGH")
//- config/database.yml
url: <%= ENV["DATABASE_URL"] %>
"#,
        expect![[r#"
            Env DATABASE_URL config/database.yml:1
            Env HIGH config/puma.rb:4
            Env HOST = "localhost" config/puma.rb:3
            Env LOW config/puma.rb:4
            Env PORT = "3000" config/puma.rb:1
            Env THREADS = "5" config/puma.rb:2
        "#]],
    );
}

#[test]
fn a_library_with_no_rule_is_named() {
    check_routes(
        "//- app.rb\nclass App < Sinatra::Base; end",
        expect![[r#"
        app.rb:1 no rule for Sinatra
    "#]],
    );
}

#[test]
fn options_change_the_routes_of_resources() {
    check_routes(
        r#"
//- config/routes.rb
Rails.application.routes.draw do
  namespace(:api, path: nil) { resources :keys, only: :index }
  resources :posts, only: [:new, :edit], path_names: { new: "neu", edit: "aendern" }
  with_options(only: :index) { resources :tags }
end
"#,
        expect![[r#"
            GET /keys ?
            GET /posts/:id/aendern ?
            GET /posts/neu ?
            GET /tags ?
        "#]],
    );
}

#[test]
fn a_module_or_a_model_puts_a_prefix_before_the_tables_in_it() {
    check_entities(
        r#"
//- app/models/blog.rb
module Blog; def self.table_name_prefix = "blog_"; end
//- app/models/blog/post.rb
class Blog::Post < ActiveRecord::Base; end
//- app/models/person.rb
class Person < ActiveRecord::Base; end
//- app/models/person/address.rb
class Person::Address < ActiveRecord::Base; end
"#,
        expect![[r#"
            Address in person_addresses app/models/person/address.rb:1
            Person in people app/models/person.rb:1
            Post in blog_posts app/models/blog/post.rb:1
            app/models/blog/post.rb:1 not followed: the columns of models, as there is no schema
        "#]],
    );
}
