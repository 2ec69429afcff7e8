mod definitions;
mod generics;
mod loads;
mod modules;
mod names;
mod robustness;
mod symbols;

codelore_facts::checks_for!(codelore_go::FRONTEND);
