mod broken;
mod definitions;
mod generics;
mod imports;
mod loads;
mod packages;
mod script;
mod shapes;
mod uses;

codelore_facts::checks_for!(codelore_javascript::FRONTEND);
