mod definitions;
mod edges;
mod generics;
mod loads;
mod lombok;
mod modules;
mod robustness;
mod script;
mod uses;

codelore_facts::checks_for!(codelore_java::FRONTEND);
