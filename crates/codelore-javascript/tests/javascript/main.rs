mod broken;
mod definitions;
mod generics;
mod imports;
mod packages;
mod script;
mod uses;

codelore_facts::checks_for!(codelore_javascript::FRONTEND);
