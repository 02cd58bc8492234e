import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { cohortDir } from '../../cohort/race-files.ts';
import { loadConfig } from '../../profiles/config/config.ts';
import { printCohorts } from '../cohort-list.ts';
import { RACE_ARGUMENT } from '../option-values.ts';
import { print, printReport, say } from '../print.ts';

export const command = new Command('cohorts')
  .description('list, show, share and delete stored races')
  .enablePositionalOptions()
  .option('--json', 'print the list as JSON')
  .action(printCohorts);

command
  .command('show')
  .description("print a race's report")
  .argument('<id>', RACE_ARGUMENT)
  .addOption(new Option('--json', 'as JSON').conflicts(['markdown', 'html']))
  .addOption(new Option('--markdown', 'as Markdown, for a pull request').conflicts('html'))
  .option('--html', 'as one self-contained page, with the diffs')
  .action(async (id: string, flags: { json?: boolean; markdown?: boolean; html?: boolean }) => {
    const race = await (await import('../named-race.ts')).openNamedRace(id, 'read');
    if (!flags.markdown && !flags.html) return printReport(race, flags.json ?? command.opts().json);
    const render = flags.html
      ? (await import('../../report/html.ts')).raceHtml
      : (await import('../../report/markdown.ts')).raceMarkdown;
    // Masked before it is escaped, after which a secret might no longer look like itself.
    print(render(race.masker.data(race.report()), await race.diffs.forReport()));
  });

command
  .command('export')
  .description('zip a race, so that it can be imported and landed elsewhere; prints the path')
  .argument('<id>', RACE_ARGUMENT)
  .argument('[zip]', 'where to write it (default: <id>.zip)')
  .option('-o, --output <zip>', 'the same as the second argument')
  .action(async (name: string, zip: string | undefined, { output }: { output?: string }) => {
    const config = loadConfig();
    const id = await (await import('../named-race.ts')).raceIdOf(name, 'read');
    const path = resolve(zip ?? output ?? `${id}.zip`);
    const warnings = await (await import('../../lanes/results/export-cohort.ts')).exportCohort(id, config, path);
    for (const warning of warnings) say(`warning: ${warning}`);
    print(path);
  });

command
  .command('import')
  .description('add an exported race; prints its id')
  .argument('<zip>', 'a file from `chimera cohorts export`')
  .action(async (zip: string) => {
    const id = await (await import('../../lanes/results/import-cohort.ts')).importCohort(zip, loadConfig());
    print(id);
    say(`Imported. In its project, \`chimera land ${id}\` lands the winner.`);
  });

command
  .command('rm')
  .description("delete races and their lanes' folders")
  .argument('<id...>', RACE_ARGUMENT)
  .action(async (names: string[]) => {
    const config = loadConfig();
    const [{ removeRace }, { raceIdOf }] = await Promise.all([
      import('../../lanes/results/removal.ts'),
      import('../named-race.ts'),
    ]);
    for (const id of new Set(await Promise.all(names.map((name) => raceIdOf(name, 'write'))))) {
      await removeRace(cohortDir(config.storageRoot, id), config);
      print(`Removed ${id}.`);
    }
  });

command
  .command('disk')
  .description("show what Chimera's storage holds, and how large each part is")
  .action(async () => {
    const config = loadConfig();
    const parts = await (await import('../../lanes/results/disk-use.ts')).diskUse(config);
    const size = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`.padStart(11);
    for (const { bytes, what } of parts) print(`${size(bytes)}  ${what}`);
    print(`${size(parts.reduce((sum, { bytes }) => sum + bytes, 0))}  in all, in ${config.storageRoot}`);
  });
