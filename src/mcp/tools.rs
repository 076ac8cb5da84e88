//! The tools. Each checks its paths, calls one operation and hands back its result.

use std::panic::AssertUnwindSafe;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures::FutureExt;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, tool, tool_router};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::Mutex;

use super::arguments::{self, DraftKind};
use super::shortened::Shortened;
use crate::analysis::{Analysis, Analyzer};
use crate::document::Kind;
use crate::judge::{AgentAnswers, CacheUse, HOW_TO_CHOOSE, Judge};
use crate::operations::agents::{self, GivenAnswer, Guidance, Rounds, Step};
use crate::operations::audit::{self, Audited, AuditedFile, Options};
use crate::operations::check::FileReport;
use crate::operations::persona::{self, PersonaReport};
use crate::operations::quote::{self, Quotes};
use crate::operations::review::{self, ReviewReport};
use crate::operations::status::Pool;
use crate::operations::verify::{self, VerifyReport};
use crate::project::file::TextFile;
use crate::project::inputs::{self, Input};
use crate::project::{self, Overrides, Project, Resolver, persona_files, survey, walk};
use crate::providers::{self, meaning};
use crate::text::plain;

pub struct Tools {
    /// The folder that is served.
    pub project: Project,
    overrides: Overrides,
    /// Whether the user had chosen a judge when the server started. If not, no tool reaches out.
    pub has_judge: bool,
    /// Held while a job runs, as two runs of one round would take each other's questions.
    rounds: Mutex<Rounds>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum AnyReview {
    Voice(Box<ReviewReport>),
    Personas(PersonaReport),
}

/// A draft that is to be judged.
struct Opened {
    name: String,
    file: TextFile,
    analysis: Analysis,
}

// The macro derives an output schema only from a return type that spells out `Json`. An error is a
// failed call whose text the agent reads.
#[tool_router(vis = "pub")]
impl Tools {
    /// What to know before drafting: the gates in force, the writer's banned words, pillars, canon
    /// and voice, the commonest tells, and the form of a script.
    #[tool(annotations(
        read_only_hint = true,
        destructive_hint = false,
        idempotent_hint = true,
        open_world_hint = false
    ))]
    async fn guidance(
        &self,
        Parameters(place): Parameters<arguments::Place>,
    ) -> Result<Json<Shortened<Guidance>>, String> {
        called(async {
            let path = self.project.resolve(&place.path.unwrap_or_default())?;
            agents::guidance(&self.resolver().for_path(&path)?)
        })
        .await
    }

    /// Finds passages in the writer's library of transcripts, highlights and books, best first.
    /// Take every quotation from here: put its `yaml` under `sources`, and its `text_excerpt` into
    /// the body.
    #[tool(annotations(
        read_only_hint = true,
        destructive_hint = false,
        idempotent_hint = true,
        open_world_hint = false
    ))]
    async fn find_quote(
        &self,
        Parameters(wanted): Parameters<arguments::FindQuote>,
    ) -> Result<Json<Shortened<Quotes>>, String> {
        called(async {
            let path = self.project.resolve(&wanted.path.unwrap_or_default())?;
            let setup = self.resolver().for_path(&path)?;
            quote::quote(&setup, &wanted.words, wanted.limit.unwrap_or(quote::USUAL_COUNT))
        })
        .await
    }

    /// Finds banned words, stock patterns, changed quotations and tells in one draft, each with its
    /// place and its fixes. It needs no model and changes nothing.
    #[tool(annotations(
        read_only_hint = true,
        destructive_hint = false,
        idempotent_hint = true,
        open_world_hint = false
    ))]
    async fn check(
        &self,
        Parameters(draft): Parameters<arguments::Check>,
    ) -> Result<Json<Shortened<FileReport>>, String> {
        called(async {
            let kind = draft.kind.map(|kind| match kind {
                DraftKind::Script => Kind::Script,
                DraftKind::Prose => Kind::Prose,
            });
            let resolver = Resolver::new(Overrides { kind, ..self.overrides.clone() });
            let (name, analysis) = match (draft.path, draft.text) {
                (Some(path), None) => {
                    self.open(&path, &resolver).map(|it| (it.name, it.analysis))?
                }
                (None, Some(text)) => ("-".to_owned(), self.analyze(text, &resolver)?),
                _ => bail!("give either `path` or `text`"),
            };
            let mut report = FileReport::new(name, &analysis, true);
            // If the list is cut, the errors stay.
            report.findings.sort_by_key(|finding| finding.severity);
            Ok(report)
        })
        .await
    }

    /// Checks that an edit kept the numbers, names, dates, quotations and claims of the text before
    /// it. FAIL is certain, and REVIEW is for the writer to look at.
    #[tool(annotations(
        read_only_hint = true,
        destructive_hint = false,
        idempotent_hint = true,
        open_world_hint = false
    ))]
    async fn verify(
        &self,
        Parameters(texts): Parameters<arguments::Verify>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Shortened<VerifyReport>>, String> {
        cancellable(&context, async {
            let after = self.analyze(texts.after, &self.resolver())?;
            let mut verification = verify::verify(texts.before, &after, &[])?;
            if texts.semantic {
                let model = meaning::installed().with_context(meaning::how_to_get)?;
                verification.ask_meaning_model(&*model).await;
            }
            match verification.not_judged() {
                Some(cause) => bail!(cause),
                None => Ok(verification.report()),
            }
        })
        .await
    }

    /// Gives a row for each script, with its pillar, speaking time, failing gates, audit and voice
    /// match, and the quotations and wordings that recur between them. It needs no model.
    #[tool(annotations(
        read_only_hint = true,
        destructive_hint = false,
        idempotent_hint = true,
        open_world_hint = false
    ))]
    async fn status(
        &self,
        Parameters(wanted): Parameters<arguments::Status>,
    ) -> Result<Json<Shortened<Pool>>, String> {
        called(async {
            let resolver = self.resolver();
            let inputs = self.inputs(&wanted.path.unwrap_or_default(), &resolver)?;
            Ok(survey::status(&inputs, &resolver, wanted.posts))
        })
        .await
    }

    /// Runs all eleven gates on a script. You are the judge: answer the `questions` as a strict
    /// editor would, and call again with `answers` until there are none. `{{shared.NAME}}` in a
    /// prompt stands for that text of `shared`. Each quote in an answer is looked up in the script,
    /// and code computes the verdict.
    #[tool(annotations(
        read_only_hint = false,
        destructive_hint = false,
        idempotent_hint = true,
        open_world_hint = true
    ))]
    async fn audit(
        &self,
        Parameters(audit): Parameters<arguments::Audit>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Shortened<Step<AuditedFile>>>, String> {
        cancellable(&context, async {
            let mut rounds = self.rounds.lock().await;
            let draft = self.open(&audit.path, &self.resolver())?;
            ensure!(
                !audit.write || draft.takes_audit(),
                "{} is no markdown draft, so no audit is written into it",
                draft.name
            );
            let (judge, answers) = self.judge_for(
                "audit",
                &draft,
                audit.answers,
                audit.use_judge,
                &mut rounds,
                &context,
            )?;
            let options = Options { force: audit.force, ..Options::default() };
            let world = project::world(Some(&judge));
            let outcome = audit::run(&draft.analysis, world, options, |_| {}).await?;
            Step::after(&answers, || {
                let audited = if audit.write {
                    Audited::stored(outcome, draft.analysis, world.notes, |text| {
                        draft.file.replace(text)
                    })
                } else {
                    Audited::new(outcome, draft.analysis)
                };
                let report = audited.file_report(&draft.name, false);
                audited.written.map(|_| report)
            })
        })
        .await
    }

    /// Reviews where a draft stops sounding like the writer or, with `personas`, has readers
    /// critique it. You are the judge: answer the `questions`, and call again with `answers` until
    /// there are none. `{{shared.NAME}}` in a prompt stands for that text of `shared`.
    #[tool(annotations(
        read_only_hint = true,
        destructive_hint = false,
        idempotent_hint = true,
        open_world_hint = true
    ))]
    async fn review(
        &self,
        Parameters(request): Parameters<arguments::Review>,
        context: RequestContext<RoleServer>,
    ) -> Result<Json<Shortened<Step<AnyReview>>>, String> {
        cancellable(&context, async {
            let mut rounds = self.rounds.lock().await;
            let draft = self.open(&request.path, &self.resolver())?;
            let (analysis, job) =
                (&draft.analysis, if request.personas.is_some() { "personas" } else { "review" });
            let (judge, answers) = self.judge_for(
                job,
                &draft,
                request.answers,
                request.use_judge,
                &mut rounds,
                &context,
            )?;
            let report = if let Some(names) = &request.personas {
                let panel = persona_files::panel(analysis.settings(), names)?;
                let reading =
                    persona::review(&analysis.document, &panel, &judge, CacheUse::Reuse, |_| {});
                AnyReview::Personas(reading.await?.report(&draft.name, analysis))
            } else {
                let review = review::assess(&draft.analysis, Some(&judge), CacheUse::Reuse).await?;
                AnyReview::Voice(Box::new(review.report(&analysis.document.text)))
            };
            Step::after(&answers, || Ok(report))
        })
        .await
    }
}

impl Tools {
    pub fn new(project: Project, overrides: Overrides) -> Tools {
        let has_judge = !matches!(providers::chosen_judge(), Ok(None));
        Tools { project, overrides, has_judge, rounds: Mutex::default() }
    }

    /// A new one for each call, so that a changed config or profile counts at once.
    fn resolver(&self) -> Resolver {
        Resolver::new(self.overrides.clone())
    }

    fn open(&self, path: &Path, resolver: &Resolver) -> Result<Opened> {
        let (file, analysis) = inputs::open(&self.project.file(path)?, resolver)?;
        analysis.ensure_checked()?;
        Ok(Opened { name: path.display().to_string(), file, analysis })
    }

    /// The drafts at `path`. The project may reach above the server's folder, so links are held to
    /// that folder once more.
    fn inputs(&self, path: &Path, resolver: &Resolver) -> Result<Vec<Input>> {
        let target = self.project.resolve(path)?;
        ensure!(target.exists(), "cannot find {}", path.display());
        let relative = Path::new(".").join(target.strip_prefix(self.project.root())?);
        let confined = |input: Input| match &input {
            Input::File(file) if let Err(error) = self.project.file(file) => {
                Input::Unreadable(format!("{error:#}"))
            }
            _ => input,
        };
        Ok(inputs::find(&[relative], resolver, false).found.into_iter().map(confined).collect())
    }

    /// The agent with its answers so far, or the user's own judge, which leaves no question open.
    fn judge_for(
        &self,
        job: &'static str,
        draft: &Opened,
        given: Option<Vec<GivenAnswer>>,
        uses_own_judge: bool,
        rounds: &mut Rounds,
        context: &RequestContext<RoleServer>,
    ) -> Result<(Judge, AgentAnswers)> {
        let given = given.unwrap_or_default();
        if uses_own_judge {
            ensure!(given.is_empty(), "give either `answers` or `use_judge`");
            let judge = providers::chosen_judge()?.context(HOW_TO_CHOOSE)?;
            ensure!(
                self.has_judge,
                "the judge was chosen after this server started; start it again"
            );
            return Ok((judge, AgentAnswers::default()));
        }
        let answers = rounds.enter(job, &draft.file.path, &draft.analysis.document, given)?;
        let client = context.client_info().map(|client| plain::shortened(&client.name, 60));
        let client = client.filter(|name| !name.is_empty()).unwrap_or("unnamed".to_owned());
        Ok((answers.judge(&format!("agent/{client}")), answers))
    }

    fn analyze(&self, text: String, resolver: &Resolver) -> Result<Analysis> {
        let analyzer = Analyzer::new(resolver.for_folder(Some(self.project.root()))?, None);
        let analysis = analyzer.with_kind(resolver.chosen_kind()).analyze(text);
        analysis.ensure_checked()?;
        Ok(analysis)
    }
}

impl Opened {
    /// A comment in a program can look like a beat, and frontmatter would break the program.
    fn takes_audit(&self) -> bool {
        let path = &self.file.path;
        let is_text = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"));
        let has_frontmatter = self.analysis.document.frontmatter.is_some();
        (walk::is_markdown(path) || is_text && has_frontmatter) && !inputs::is_housekeeping(path)
    }
}

/// A panic would leave the call unanswered for ever.
async fn called<Report: Serialize>(
    work: impl Future<Output = Result<Report>>,
) -> Result<Json<Shortened<Report>>, String> {
    let result = AssertUnwindSafe(work).catch_unwind().await;
    let result =
        result.unwrap_or_else(|_| Err(anyhow!("voicegate failed on this text, which is a bug")));
    result.and_then(Shortened::new).map(Json).map_err(|error| plain::line(&format!("{error:#}")))
}

async fn cancellable<Report: Serialize>(
    context: &RequestContext<RoleServer>,
    work: impl Future<Output = Result<Report>>,
) -> Result<Json<Shortened<Report>>, String> {
    context.ct.run_until_cancelled(called(work)).await.unwrap_or(Err("cancelled".to_owned()))
}
