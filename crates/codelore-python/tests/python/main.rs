mod broken;
mod definitions;
mod generics;
mod imports;
mod loads;
mod projects;
mod roots;
mod symbols;

codelore_facts::checks_for!(codelore_python::FRONTEND);
