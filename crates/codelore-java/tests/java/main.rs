mod definitions;
mod edges;
mod generics;
mod modules;
mod robustness;
mod uses;

codelore_facts::checks_for!(codelore_java::FRONTEND);
