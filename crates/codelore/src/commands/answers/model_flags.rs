//! The flags of every command that uses a model.

use clap::Args;
use codelore_api::{Codelore, ModelChoice};

#[derive(Args)]
#[command(next_help_heading = "Model options")]
pub(crate) struct ModelFlags {
    /// Who serves the model; `openai` is any compatible server [default: openrouter]
    #[arg(long, value_parser = ["openrouter", "openai", "anthropic", "ollama", "command"])]
    provider: Option<String>,
    /// The model, as its provider names it
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The endpoint [default: the provider's own]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The size of the model's context [default: what the server says, else 32768]
    #[arg(long, value_name = "TOKENS")]
    context_window: Option<usize>,
    /// How many calls may run at once [default: 4, and 1 for ollama]
    #[arg(long, value_name = "N")]
    concurrency: Option<usize>,
    /// Stop before the run has used more than this many tokens
    #[arg(long, value_name = "TOKENS")]
    max_spend: Option<usize>,
}

impl ModelFlags {
    pub(crate) fn apply(&self, codelore: Codelore) -> Codelore {
        let choice = self.provider.iter().fold(ModelChoice::new(), ModelChoice::provider);
        let choice = self.model.iter().fold(choice, ModelChoice::model);
        let choice = self.base_url.iter().fold(choice, ModelChoice::base_url);
        let choice = self.context_window.into_iter().fold(choice, ModelChoice::context_window);
        let choice = self.concurrency.into_iter().fold(choice, ModelChoice::concurrency);
        codelore.model(self.max_spend.into_iter().fold(choice, ModelChoice::max_spend))
    }
}
