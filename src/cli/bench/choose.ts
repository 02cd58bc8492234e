import { BenchLedger } from '../../bench/ledger.ts';
import { type BenchRequest, draftPlan, findSameBench } from '../../bench/new-plan.ts';
import { type BenchPlan, raceCount } from '../../bench/plan.ts';
import { UsageError } from '../../events/errors.ts';
import type { Config } from '../../profiles/config/config.ts';

export interface ChoiceFlags extends Partial<Omit<BenchRequest, 'suite'>> {
  resume?: string;
  fresh?: boolean;
  retryErrors?: boolean;
}

/** The bench that a command line means. `ledger` is null for a new one, whose tasks are not pinned yet. */
export async function chooseBench(
  suite: string | undefined,
  flags: ChoiceFlags,
  config: Config,
): Promise<{ plan: BenchPlan; ledger: BenchLedger | null }> {
  const { resume, models, repeat = 1 } = flags;
  if (resume !== undefined) {
    if (suite !== undefined)
      throw new UsageError('--resume takes no suite: a bench keeps the tasks that it began with');
    const ledger = BenchLedger.open(config.storageRoot, resume);
    return { plan: ledger.plan, ledger };
  }
  if (suite === undefined || models === undefined) {
    throw new UsageError('a bench needs a suite and --models', [
      'for example: chimera bench suite.toml --models ext:claude,glm-5.2',
      "`chimera bench init` makes a suite from a repository's history",
    ]);
  }
  const draft = draftPlan({ ...flags, suite, models, repeat }, config);
  const sameBench = flags.fresh ? null : findSameBench(draft, config.storageRoot);
  const shouldResume =
    sameBench && (flags.retryErrors || (await sameBench.read()).races.length < raceCount(sameBench.plan));
  return shouldResume ? { plan: sameBench.plan, ledger: sameBench } : { plan: draft, ledger: null };
}
