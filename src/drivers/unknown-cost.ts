import type { Config } from '../profiles/config/config.ts';
import { shortenHome } from '../profiles/config/paths.ts';
import { routeModel } from '../profiles/models/routing.ts';
import { helperModels, type LanePlan } from '../profiles/specs/plan.ts';

/** A warning for each of these lanes whose cost will not be known, so that a budget on cost cannot stop it. */
export async function unknownCostNotes(plans: readonly LanePlan[], config: Config): Promise<string[]> {
  const reasons = await Promise.all(plans.map((plan) => whyCostIsUnknown(plan, config)));
  return plans.flatMap(({ spec }, index) =>
    reasons[index] ? `The cost budget cannot stop ${spec.id} ${spec.label}: ${reasons[index]}.` : [],
  );
}

async function whyCostIsUnknown(plan: LanePlan, config: Config): Promise<string | null> {
  if (plan.kind === 'external') {
    const { protocol, acp } = plan.profile;
    return protocol === 'text' || acp?.reportsNoCost ? 'it reports no cost. Limit its time, as in 300s' : null;
  }
  const { hasPrice } = await import('./native/model/catalog.ts');
  for (const route of [plan.route, ...helperModels(plan.spec, config).map((model) => routeModel(model, config))]) {
    if (await hasPrice(route)) continue;
    const table = `[models.${JSON.stringify(route.modelId)}] in ${shortenHome(config.file, config.home)}`;
    return `${route.modelId} has no known price. Give input_price and output_price under ${table}, or limit steps or time`;
  }
  return null;
}
