mod edges;
mod uses;

codelore_facts::checks_for!(codelore_ruby::FRONTEND);
