import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../events/errors.ts';
import { secretMasker } from '../process/mask.ts';
import type { Config } from '../profiles/config/config.ts';
import { decide } from '../verdict/decide.ts';
import type { Verdict } from '../verdict/verdict.ts';
import { tryLock } from '../workspace/lock.ts';
import { findLane } from './find-lane.ts';
import { type Findings, NO_FINDINGS, readFindings, writeFindings } from './findings.ts';
import { cohortDir } from './id.ts';
import { LaneRecord, type RecordHost } from './lane-record.ts';
import type { Manifest } from './manifest.ts';
import { pythonEvents, storedPaths } from './python.ts';
import { readManifest } from './read-manifest.ts';
import { writeWhole } from './stored-file.ts';
import { summaryOf, telemetryOf } from './telemetry.ts';

/** A race on disk. Anyone may read it; only the holder of its lock writes to it. */
export class Cohort implements RecordHost {
  readonly id: string;
  readonly dir: string;
  readonly manifest: Manifest;
  readonly lanes: readonly LaneRecord[];
  readonly mask: (text: string) => string;
  /** Still as the Python multiplexer left it. */
  isPython = false;
  findings: Findings = NO_FINDINGS;
  verdict: Verdict | null = null;
  onWriteError: (error: unknown) => void = (error) => {
    throw error;
  };
  #lock: { release(): Promise<void> } | null = null;

  /** A cohort in memory. It reaches the disk with `lock` and `save`. */
  constructor(manifest: Manifest, config: Config) {
    this.id = manifest.cohort_id;
    this.dir = cohortDir(config.storageRoot, this.id);
    this.manifest = manifest;
    this.mask = secretMasker(config.env, config.secretNames);
    this.lanes = manifest.lanes.map((entry) => new LaneRecord(entry, this));
  }

  /** Reads a cohort, with its lock if no other Chimera holds that. */
  static async open(id: string, config: Config): Promise<Cohort> {
    const dir = cohortDir(config.storageRoot, id);
    const lock = await tryLock(join(dir, 'lock'));
    try {
      const { manifest, isPython } = readManifest(dir);
      const cohort = new Cohort(manifest, config);
      cohort.#lock = lock;
      cohort.isPython = isPython;
      await cohort.#load();
      return cohort;
    } catch (error) {
      await lock?.release();
      throw error;
    }
  }

  async #load(): Promise<void> {
    for (const lane of this.lanes) {
      if (this.isPython) lane.standIn = pythonEvents(this.manifest, lane.entry, lane.files);
      await lane.load();
      if (this.isPython) lane.state = { ...lane.state, files: storedPaths(lane.files) };
    }
    this.#adopt(readFindings(this.dir));
  }

  get locked(): boolean {
    return this.#lock !== null;
  }

  /** Takes the lock of a new cohort. */
  async claim(): Promise<void> {
    mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    this.#lock ??= await tryLock(join(this.dir, 'lock'));
    this.assertLocked();
  }

  assertLocked(): void {
    if (this.locked) return;
    throw new UsageError(`cohort ${this.id} is open in another Chimera`, ['use it there, or quit that one first']);
  }

  async unlock(): Promise<void> {
    for (const lane of this.lanes) lane.flush();
    const lock = this.#lock;
    this.#lock = null;
    await lock?.release();
  }

  lane(name: string): LaneRecord {
    return findLane(this.lanes, name);
  }

  /** Stores new findings, and with them a new verdict. */
  find(change: Partial<Findings>): void {
    this.#adopt({ ...this.findings, ...change });
    writeFindings(this.dir, this.findings, this.mask);
    this.save();
  }

  /** Called before a lane changes, so that a verdict never describes files which it did not test. */
  dropVerdict(): void {
    if (this.findings.evidence) this.find({ evidence: null, opinion: null });
  }

  #adopt(findings: Findings): void {
    this.findings = findings;
    this.verdict = findings.evidence && decide(findings.evidence, findings.answers);
  }

  /** For a caller that cannot stop to handle a full disk. */
  saveOrReport(): void {
    try {
      this.save();
    } catch (error) {
      this.onWriteError(error);
    }
  }

  save(): void {
    const { manifest, lanes, verdict } = this;
    for (const lane of lanes) {
      const rank = verdict?.lanes.find(({ id }) => id === lane.id)?.rank ?? null;
      Object.assign(lane.entry, telemetryOf(lane, lanes), { rank });
    }
    manifest.verdict = verdict?.verdict ?? 'unverified';
    manifest.winner = verdict?.winner ?? null;
    const masked = { ...manifest, task: manifest.task && this.mask(manifest.task) };
    writeWhole(join(this.dir, 'manifest.json'), `${JSON.stringify(masked, null, 2)}\n`);
    writeWhole(join(this.dir, 'summary.json'), `${JSON.stringify(summaryOf(manifest.lanes), null, 2)}\n`);
  }
}
