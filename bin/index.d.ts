// Made from src/index.ts by `npm run api`.
import * as z from 'zod';

/** An agent that speaks the Agent Client Protocol. One process serves all of its turns, until `close`. */
export declare type AcpDriver = Required<Omit<Driver, 'tools'>>;

export declare const AcpDriver: new (profile: ExternalProfile, options: AcpOptions) => AcpDriver;

export declare interface AcpOptions extends ExternalAgentOptions {
    /** Globs that the writes which the agent routes through Chimera must match. */
    writeRegion?: string[];
}

/** What the user said of a disputed test or probe. */
declare type Answer = 'right' | 'wrong';

/**
 * Why the leading lanes lead: by what the user said of a test, by that kind of evidence, or by `default`, when the
 * others dropped out or all are level and nothing shows that the task is done.
 */
declare type Basis = 'answer' | 'hidden_tests' | 'tests' | 'probes' | 'default';

/** Limits on use, summed over turns. A missing field is no limit. */
declare interface Budget {
    max_cost?: number;
    max_steps?: number;
    /** Active seconds. */
    max_wall_clock?: number;
    max_tool_calls?: number;
}

declare const BUDGET_DIMENSIONS: readonly ['cost', 'steps', 'wall_clock', 'tool_calls'];

declare type BudgetDimension = (typeof BUDGET_DIMENSIONS)[number];

declare const cell: z.ZodObject<{
    source: z.ZodString;
    tests: z.ZodString;
    outcome: z.ZodEnum<{
        fail: "fail";
        "n/a": "n/a";
        pass: "pass";
    }>;
    passed: z.ZodNumber;
    failed: z.ZodNumber;
    na: z.ZodNumber;
}, z.core.$strip>;

/** The shell command that says whether a result works. */
declare interface Check {
    command: string;
    /** `flag`, `config` or `inferred:<file>`. */
    source: string;
    timeoutS: number;
    /** Where it writes JUnit XML: a glob, from the folder that it starts in. */
    junit?: string;
}

/** `abstained`: the command found no tests, or was not found itself. `none`: there is no command. */
declare const CHECK_STATES: readonly ['passed', 'failed', 'abstained', 'none'];

declare interface CheckProgress {
    done: number;
    /** The runs known to be needed. It grows as results call for more. */
    total: number;
    doing: string;
}

declare type CheckState = (typeof CHECK_STATES)[number];

/** A fault that the user can mend. The message says what and where; each hint is a way out. No stack is shown. */
declare class ChimeraError extends Error {
    readonly hints: readonly string[];
    /** Lets a view replace the hints with a way out of its own. */
    readonly refusal: Refusal | null;
    constructor(message: string, hints?: readonly string[], refusal?: Refusal | null);
}

/** A probe that leading lanes pass in different ways. Only the user can say which they want. */
declare interface Choice extends Pick<ProbeResult, 'id' | 'name' | 'claim' | 'ground' | 'script'> {
    /** What it printed on the base. */
    base: string;
    /** Answering `right` to an option's id chooses it. Answering `wrong` to the probe's says that it does not matter. */
    options: {
        id: string;
        lanes: string[];
        output: string;
    }[];
}

/** What happens to the race as a whole. */
declare type CohortEvent = {
    type: 'notice';
    data: string;
} | {
    type: 'phase';
    data: Phase;
} | {
    type: 'check_progress';
    data: CheckProgress;
} | {
    type: 'check_ended';
    data: {
        doing: string;
        seconds: number;
    };
} | {
    type: 'verdict';
    data: Verdict;
};

declare type CountedSnapshot = Omit<Snapshot, 'data'> & {
    data: Omit<Snapshot['data'], 'lines'> & {
        lines: LineCounts;
    };
};

/**
 * A test that the user is asked about, with what the first lane that fails it gave. It is either a lane's test that a
 * rival fails, a test of the base that is in question, which no lane need fail, or a probe.
 */
declare interface Dispute extends Failure {
    id: string;
    test: string;
    file: string;
    code: string | null;
    /** A lane or `base`; for a probe, `examiner` or `user`. */
    author: string;
    /** What lanes did to a test of the base. Empty for a lane's own test. */
    changedBy: TestChange[];
    passes: string[];
    fails: string[];
    answer: Answer | null;
    /** An examiner says that the task makes this test of the base wrong. */
    calledOutdated?: boolean;
    /** Set for a probe, whose name is `test` and whose script is `code`. */
    probe?: Pick<ProbeResult, 'claim' | 'ground' | 'base' | 'outputs'>;
}

/**
 * A worker: anything that can take a turn in a folder. Only `send` and `cancel` are required.
 * The lane reads `progress`, `session` and `history` after each event; each is a new object when it has changed.
 */
export declare interface Driver {
    /** Runs one turn. It ends in exactly one `result`, whatever happens. */
    send(task: string, writes?: WriteLog, extras?: TurnExtras): AsyncIterable<LoopEvent>;
    /** Stops the running turn, which then ends with the reason `cancelled`. */
    cancel(): void;
    /** Passes a message into the running turn. A worker that cannot take it emits the NOT_DELIVERED note. */
    steer?(text: string, images?: readonly Image_2[]): void;
    /** Like `steer`, but the message waits until the model has finished what it is doing. */
    queueFollowUp?(text: string, images?: readonly Image_2[]): void;
    /** Forgets the conversation. */
    clear?(): void;
    /** Restores a saved conversation, before the first `send`. */
    restore?(saved: SavedConversation): void;
    /** Ends every process that the worker still has. */
    close?(): Promise<void>;
    readonly progress?: Progress | null;
    readonly session?: Session | null;
    readonly history?: readonly Message[];
    readonly tools?: readonly string[];
}

/** Makes a lane's driver once its folder is ready. `env` is what the lane's child processes should get. */
export declare type DriverFactory = (lane: {
    id: string;
    workdir: string;
    env: Record<string, string>;
}) => Driver | Promise<Driver>;

export declare interface DriverOptions {
    workdir: string;
    /** Added to the environment of the worker's processes. */
    env?: Record<string, string>;
}

declare type Effort = (typeof EFFORTS)[number];

/** How hard a model is asked to think, from least to most. */
declare const EFFORTS: readonly ['low', 'medium', 'high', 'xhigh', 'max'];

declare type Env = Record<string, string>;

/** The latest examiner. Its figures are those of all the race's examinations, and no lane's include them. */
declare type ExaminerReport = Pick<LaneReport, 'label' | 'model' | 'reason' | 'error' | 'answer' | 'cost_usd' | 'totals'>;

/** An agent that is started for each turn, and prints stream-json or text. */
export declare type ExternalAgentDriver = Required<Driver>;

export declare const ExternalAgentDriver: new (profile: ExternalProfile, options: ExternalAgentOptions) => ExternalAgentDriver;

export declare interface ExternalAgentOptions extends DriverOptions {
    /** The time between SIGTERM and SIGKILL. */
    graceMs?: number;
}

/** How to start an agent that Chimera did not write. */
export declare interface ExternalProfile {
    name: string;
    label: string;
    /** Run with no shell. `{task}` and `{workdir}` are filled in for each turn. */
    command: string[];
    protocol: (typeof PROTOCOLS)[number];
    /** The task goes to standard input. */
    stdin: boolean;
    /** For one turn. Null is no limit. */
    timeoutS: number | null;
    /** How long the agent may print nothing. Null is no limit. */
    silenceS?: number | null;
    /** The variables that the agent declares. */
    env: string[] | null;
    setEnv: Env;
    /** It is built in, or extends one that is. */
    builtIn: boolean;
    /** Added to the command to continue `{session}`. */
    resumeArgs?: string[];
    /** Added so that the agent reads stream-json on stdin: images, messages in mid-turn and permissions. */
    twoWayArgs?: string[];
    /** Added to choose `{model}`. An ACP agent that has none is asked through the protocol. */
    modelArgs?: string[];
    /** Added to ask for `{effort}`. An ACP agent is asked through the protocol. */
    effortArgs?: string[];
    /** Added to hold a run to `{usd}`. */
    budgetArgs?: string[];
    /** Models to offer in a picker. The agent may have more. */
    models?: string[];
    /**
     * Written for each start of the agent, with `{workdir_json}` filled in. `namedBy` is the flag or the variable that
     * gives it the path.
     */
    files?: {
        name: string;
        content: string;
        namedBy: string;
    }[];
    /** The project's commands and skills that the agent expands itself, by their folder. */
    commandFolders?: string[];
    installHint?: string;
    loginHint?: string;
    /** What `doctor` says about it. */
    notes?: string;
    acp?: {
        /** The session mode to ask for, in place of the agent's first. */
        mode?: string;
        /** The model to ask for, in place of the agent's own choice. */
        model?: string;
        /** Sent as `_meta` when a session is opened. */
        sessionMeta?: Record<string, unknown>;
        /** Its token counts leave out all but the turn's last reply. */
        reportsLastReplyOnly?: boolean;
        reportsNoCost?: boolean;
    };
}

declare type Failure = z.infer<typeof failure>;

declare const failure: z.ZodObject<{
    message: z.ZodString;
    expected: z.ZodNullable<z.ZodString>;
    actual: z.ZodNullable<z.ZodString>;
}, z.core.$strip>;

/** A sum, and whether any part of it was not reported. */
declare interface Figure {
    /** Null until some part is reported. */
    value: number | null;
    /** Some part went unreported, so the true figure is at least `value`. */
    partial: boolean;
}

declare interface FilePatch {
    path: string;
    /** A unified diff. */
    patch: string;
}

declare type Flag = z.infer<typeof flag>;

declare const flag: z.ZodEnum<{
    check_changed: "check_changed";
    no_change: "no_change";
    tests_changed: "tests_changed";
    tests_removed: "tests_removed";
}>;

/** One of `[race] checks`. `base` is `none` if every lane passed it, since the base is then not asked. */
declare const gate: z.ZodObject<{
    name: z.ZodString;
    command: z.ZodString;
    base: z.ZodEnum<{
        abstained: "abstained";
        failed: "failed";
        none: "none";
        passed: "passed";
    }>;
}, z.core.$strip>;

declare type GateEvidence = z.infer<typeof gate>;

/** An image that the user attached to a message. The message already names its path. */
declare interface Image_2 {
    name: string;
    /** Absolute. The file stays for as long as the race is kept. */
    path: string;
    mediaType: ImageType;
}

/** The kinds of image that every model with vision takes. */
declare type ImageType = 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';

declare type Isolation = 'auto' | 'worktree' | 'copy' | 'inplace';

/** One line of a lane's journal. */
declare type LaneEvent = LaneEventBody & Stamp;

/** A worker's events, and what Chimera adds around them. */
declare type LaneEventBody = LoopEventBody
/** The lane is waiting: for a free slot under the lane limit, or for its folder. `task` is for showing meanwhile. */
| {
    type: 'waiting';
    data: {
        on: 'queue' | 'setup';
        task?: string;
        doing?: string;
    };
} | {
    type: 'turn_start';
    data: TurnStart;
}
/** The user wrote to the lane in mid-turn. */
| {
    type: 'message';
    data: {
        text: string;
        as: 'steer' | 'follow_up';
        attachments?: string[];
    };
} | {
    type: 'progress';
    data: Progress;
} | {
    type: 'session';
    data: Session;
}
/** The lane's files, as a git tree, and the paths in which they differ from the base. */
| {
    type: 'snapshot';
    data: {
        tree: string;
        files: string[];
        lines: LineCounts | null;
    };
}
/** Follows `result`, once the closing snapshot is safe. A turn that was rebuilt from a manifest has no receipt. */
| {
    type: 'turn_end';
    data: Receipt | null;
} | {
    type: 'cleared';
    data: null;
};

/** A lane's line in the report. A number that its worker did not report is null. */
export declare interface LaneReport extends Pick<LaneVerdict, 'check' | 'checks' | 'flags' | 'rank' | 'why' | 'proven'> {
    id: string;
    label: string;
    model: string;
    preset: string;
    /** How the latest turn ended. Null while it runs, and before the first. */
    reason: string | null;
    error: string | null;
    /** Whose fault the error is, as far as Chimera can tell. */
    fault: 'setup' | 'provider' | 'agent' | null;
    answer: string;
    /** What the lane is waiting to be told. */
    question: string | null;
    /** The calls of its latest turn that were not allowed to run, and those that ran and failed. */
    denied_calls: string[];
    failed_calls: string[];
    notes: string[];
    /** The check and the gates that count against it. An output starts with its failed tests, where those are known. */
    failed_checks: {
        command: string;
        output: string;
    }[];
    cost_usd: number | null;
    steps: number | null;
    turns: number;
    elapsed_s: number;
    tokens_in: number | null;
    tokens_cached: number | null;
    tokens_out: number | null;
    /** The same figures, each saying whether it is only a lower bound. */
    totals: Totals;
    /** Changes whenever the lane's files do. A landing can name it, and is then refused if the lane has moved on. */
    result: string | null;
    files: string[];
    diff: LineCounts | null;
    posture: string;
    agent_version: string | null;
    reported_model: string | null;
    receipt: Receipt | null;
}

declare interface LaneVerdict {
    id: string;
    check: CheckState;
    /** Each of `[race] checks`, by name. */
    checks: Record<string, CheckState>;
    flags: Flag[];
    /** From 1. Equal evidence gives equal rank. */
    rank: number;
    why: string;
    /** It completed and, where tests ran, nothing bars it from winning. */
    fit: boolean;
    /** Some test or probe fails on the base and passes on this lane. */
    proven: boolean;
    identicalTo: string[];
    /** What a retry sends to the lane. It never names or quotes a hidden test. */
    failure: string | null;
}

declare interface LineCounts {
    added: number;
    removed: number;
}

/** What every worker emits, and all that a view knows of it. */
export declare type LoopEvent = LoopEventBody & Stamp;

/** An event as a translation produces it, before it has a turn and a time. */
declare type LoopEventBody = {
    type: 'stream_start';
    data: null;
}
/** A note from Chimera or the agent's own program, not from the model. */
| {
    type: 'system';
    data: string;
} | {
    type: 'thinking_chunk';
    data: string;
} | {
    type: 'assistant_chunk';
    data: string;
}
/** Closes a run of chunks with their whole text. */
| {
    type: 'assistant';
    data: {
        content: string;
        usage: Usage | null;
    };
} | {
    type: 'tool_use';
    data: ToolCall;
} | {
    type: 'tool_result';
    data: [call: ToolCall | null, outcome: ToolOutcome];
} | {
    type: 'compact_boundary';
    data: string;
} | {
    type: 'error';
    data: string;
} | {
    type: 'result';
    data: TurnResult;
};

export declare const LoopEventType: {
    readonly stream_start: 'stream_start';
    readonly system: 'system';
    readonly thinking_chunk: 'thinking_chunk';
    readonly assistant_chunk: 'assistant_chunk';
    readonly assistant: 'assistant';
    readonly tool_use: 'tool_use';
    readonly tool_result: 'tool_result';
    readonly compact_boundary: 'compact_boundary';
    readonly error: 'error';
    readonly result: 'result';
};

export declare type LoopEventType = (typeof LoopEventType)[keyof typeof LoopEventType];

/** The source of lane `source` against the tests of lane `tests`. */
declare type MatrixCell = z.infer<typeof cell>;

/** One entry of a worker's history, in the shape that `lane-<id>.history.json` stores. */
declare interface Message {
    role: 'user' | 'assistant' | 'tool';
    content: string;
    tool_calls?: ToolCall[];
    /** On a tool message: the call that it answers. */
    call_id?: string;
    /** What a provider wants back with this message, such as signed reasoning. Only its driver reads it. */
    provider_data?: unknown;
}

/** Chimera's own loop. */
export declare type NativeDriver = Required<Driver>;

export declare const NativeDriver: new (options: NativeOptions) => NativeDriver;

export declare interface NativeOptions extends DriverOptions {
    /** As `--model` takes it. */
    model: string;
    preset?: string;
    loop?: 'plan' | 'tdd' | 'plan-execute' | 'reflexion' | 'tot';
    /** Replies a turn. By default the preset's; null is unlimited. */
    maxSteps?: number | null;
    writeRegion?: string[];
    sandbox?: RaceSettings['sandbox'];
}

/** A model's reading of the diffs. It is shown beside the verdict and has no part in it. */
declare interface Opinion {
    model: string;
    prefers: string | null;
    reasoning: string;
    costUsd: number | null;
}

declare type Phase = z.infer<typeof phaseSchema>;

declare const phaseSchema: z.ZodEnum<{
    checking: "checking";
    examining: "examining";
    idle: "idle";
    preparing: "preparing";
    running: "running";
}>;

declare type ProbeResult = z.infer<typeof probeResult>;

/** A probe, and what it did on the base and on each candidate. */
declare const probeResult: z.ZodObject<{
    id: z.ZodString;
    name: z.ZodString;
    claim: z.ZodString;
    ground: z.ZodString;
    script: z.ZodString;
    by: z.ZodEnum<{
        examiner: "examiner";
        user: "user";
    }>;
    flaky: z.ZodBoolean;
    passes: z.ZodArray<z.ZodString>;
    fails: z.ZodArray<z.ZodString>;
    base: z.ZodEnum<{
        fail: "fail";
        "n/a": "n/a";
        pass: "pass";
    }>;
    outputs: z.ZodRecord<z.ZodString, z.ZodString>;
    behaviours: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        lanes: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>;
}, z.core.$strip>;

/** What a running turn has used so far. */
declare interface Progress extends TurnUse {
    /** The size of the latest prompt, and of the window that it has to fit. */
    contextTokens?: number;
    contextWindow?: number;
}

declare const PROTOCOLS: readonly ['stream-json', 'text', 'acp'];

/** Runs a whole race, keeps it as a cohort, and ends every process that it started. */
export declare const race: (options: RaceSettings & RaceRun) => Promise<Report_2>;

/** What a race is doing, as reports and lists name it. */
declare type RaceActivity = 'running' | 'checking' | 'examining' | 'waiting' | 'idle';

export declare type RaceEvent = ((Exclude<LaneEvent, Snapshot> | CountedSnapshot) & {
    lane: string;
}) | (CohortEvent & {
    lane: null;
});

declare interface RaceRun {
    task: string;
    onEvent?: (event: RaceEvent) => void;
    /** Cancels the race. What the lanes have done is kept and reported. */
    signal?: AbortSignal;
}

/** What a program that uses Chimera as a library may say of a race. */
declare interface RaceSettings {
    /** Lane specs, as for `--models`. */
    models?: string;
    /** Lanes on the caller's own drivers, by label. They come after those of `models`. */
    drivers?: Record<string, DriverFactory>;
    /** The project, or a folder in it. By default the current one. */
    workdir?: string;
    isolation?: Isolation;
    preset?: string;
    /** The step limit of each turn of the own loop. Zero or less is none. */
    maxTurns?: number;
    /** How hard the models think, for each worker that has such a setting. */
    effort?: Effort;
    /** How many lanes run at once. */
    laneCap?: number;
    laneBudget?: Budget;
    /** For all lanes together. */
    budget?: Budget;
    /** The command that tests a result; `false` for none. By default it comes from the config or the project. */
    check?: string | false;
    checkTimeoutS?: number;
    /** A glob for the JUnit XML that the check writes. */
    junit?: string;
    setup?: string;
    hiddenTests?: string;
    judge?: string;
    /** A lane spec. It examines the race if tests leave it open. */
    examiner?: string;
    /** Cancels the other lanes once one passes the hidden tests, or all the tests that fail on the base. */
    stopWhenProven?: boolean;
    writeRegion?: string[];
    sandbox?: 'auto' | 'required' | 'off';
}

/** What happened in one turn, whoever worked it. A number that the worker did not report is null. */
export declare interface Receipt extends WorkerFacts {
    answer: string;
    steps: number | null;
    tool_names: string[];
    /** The calls that ran and failed, if any. */
    failed_calls?: string[];
    prompt_tokens: number | null;
    completion_tokens: number | null;
    usd: number | null;
    /** The paths that the turn changed, but for ignored ones. */
    files_changed: string[];
    /** In the user's own folder, the ignored files that it changed, if any. An undo takes these back too. */
    ignored_files_changed?: string[];
    /** Takes back a turn in the user's own folder. Null in an isolated lane, and when nothing changed. */
    revert_token: string | null;
}

/** Why a command was declined, as data. Each view words the way out in its own terms: a flag, a key or a button. */
declare type Refusal = {
    code: 'race_busy';
} | {
    code: 'folder_busy';
    folder: string;
} | {
    code: 'owned_elsewhere';
    race: string;
}
/** `lane` is null for the budget of all lanes together. */
| {
    code: 'budget_spent';
    race: string;
    lane: string | null;
    dimension: BudgetDimension;
    budget: Budget;
} | {
    code: 'no_winner';
    race: string;
    lanes: string[];
    checked: boolean;
} | {
    code: 'result_changed';
    lane: string;
} | {
    code: 'dispute_unseen';
    dispute: string;
} | {
    code: 'worked_in_place';
} | {
    code: 'landing_conflict';
    race: string;
    lane: string;
    files: string[];
} | {
    code: 'lane_unfit';
    lane: string;
    why: string;
} | {
    code: 'already_landed';
    lane: string;
} | {
    code: 'holds_uncommitted';
    files: string[];
} | {
    code: 'undo_conflict';
    files: string[];
} | {
    code: 'branch_exists';
    branch: string;
} | {
    code: 'branch_cannot_hold';
    files: string[];
} | {
    code: 'project_not_found';
};

declare interface Report_2 {
    format: 1;
    id: string;
    /** From the first task. A follow-up never changes it. */
    title: string | null;
    /** The latest. */
    task: string | null;
    tasks: string[];
    state: RaceActivity;
    dir: string;
    created_at: string;
    source: string;
    in_place: boolean;
    /** The models' words came from a script. */
    scripted: boolean;
    verdict: Verdict['verdict'];
    winner: string | null;
    basis: Verdict['basis'];
    lanes: LaneReport[];
    /** What the verdict rests on. Null when the lanes' present files have not been checked. */
    evidence: Verdict | null;
    examiner: ExaminerReport | null;
    opinion: Opinion | null;
    landed: string[];
    warnings: string[];
}
export { Report_2 as Report }

/** A built-in profile, or one from the user's config. Throws a UsageError if it is unknown or malformed. */
export declare const resolveExternalProfile: (name: string) => ExternalProfile;

declare interface SavedConversation {
    history: Message[];
    session: Session | null;
}

/** The model and version that the worker reported, and what it needs to resume after a restart. */
declare interface Session {
    model: string | null;
    agentVersion: string | null;
    /** The agent's own name for the conversation. */
    id?: string;
    /** The agent's running total, for agents that report the cost of the whole conversation on every turn. */
    costUsd?: number;
}

declare type SetupFault = z.infer<typeof setupFault>;

/** Why the check cannot run. `line` is the line of `output` that shows it. */
declare const setupFault: z.ZodObject<{
    kind: z.ZodEnum<{
        ignored_file: "ignored_file";
        package: "package";
        program: "program";
        service: "service";
        setup: "setup";
        variable: "variable";
    }>;
    line: z.ZodString;
    output: z.ZodString;
}, z.core.$strip>;

declare type Snapshot = Extract<LaneEvent, {
    type: 'snapshot';
}>;

declare interface Stamp {
    /** Counts a worker's turns from 1. */
    turn: number;
    /** Milliseconds since the epoch. */
    timestamp: number;
}

declare type TestChange = z.infer<typeof testChange>;

declare const testChange: z.ZodObject<{
    lane: z.ZodString;
    how: z.ZodEnum<{
        removed: "removed";
        rewrote: "rewrote";
        weakened: "weakened";
    }>;
}, z.core.$strip>;

declare interface ToolCall {
    id: string;
    name: string;
    arguments: Record<string, unknown>;
}

declare interface ToolOutcome {
    output: string;
    error: string | null;
    success: boolean;
    /** It did not run, because a rule, a guard or Chimera forbade it. */
    denied?: boolean;
    patches?: FilePatch[];
}

/** Use summed over turns, or over lanes. */
declare interface Totals {
    costUsd: Figure;
    steps: Figure;
    /** Cache writes count as input; cache reads are `tokensCached`. */
    tokensIn: Figure;
    tokensCached: Figure;
    tokensOut: Figure;
    elapsedS: number;
}

/** What a turn has besides its task. */
declare interface TurnExtras {
    /** A worker that cannot see them emits the `cannotSee` note. */
    images?: readonly Image_2[];
    /** For a worker that can hold itself to a cost: what the budgets have left, and the turn's reason once it is spent. */
    costLimit?: {
        usd: number;
        reason: string;
    };
}

export declare interface TurnResult extends TurnUse {
    /**
     * `completed`, `cancelled`, `timeout`, `max_turns`, `loop_detected`, `error`, `budget_exhausted:<dimension>`,
     * `cohort_budget:<dimension>`, `interrupted` after a crash, or an agent's own word for a failure.
     */
    reason: string;
    error: string | null;
    /** The model's last text, also when the turn stopped early. */
    answer: string;
    messages: Message[];
    durationMs: number;
    /** Set when the protocol carries no cost or step data, so that its zeros are not measurements. */
    unmetered?: boolean;
    /** Set when the worker never started, because its folder could not be made ready. */
    setupFailed?: boolean;
    /** Set when the error is known to be the provider's. */
    providerFailed?: boolean;
    /** Set when a completed turn had no text and no call. Unless files have changed, the provider failed it. */
    isEmpty?: boolean;
    /** Set when the worker used its question tool, and so waits for an answer. */
    question?: string;
    facts?: Partial<WorkerFacts>;
}

declare interface TurnStart {
    task: string;
    /** Files in the race's folder, below `attachments/`. */
    attachments?: string[];
}

/** What one turn has used. A part that the worker did not report is null, never 0. */
declare interface TurnUse {
    usage: Usage | null;
    costUsd: number | null;
    /** The turn's steps: replies of the model to the main agent. */
    turnCount: number | null;
    /** The tokens and the cost are lower bounds: a reply was cut off before its usage came, or a model has no price. */
    partial?: boolean;
    /** Only the tokens are lower bounds: the agent reports its whole cost, but the tokens of just some replies. */
    usageIsPartial?: boolean;
    /** The cache counts in `usage` were not reported. */
    cacheUnknown?: boolean;
}

/** Tokens, under the names that providers use. `input_tokens` leaves out cache reads and cache writes. */
declare interface Usage {
    input_tokens: number;
    output_tokens: number;
    cache_read_input_tokens: number;
    cache_creation_input_tokens: number;
}

/** Bad flags, config or input, found before anything starts. */
export declare class UsageError extends ChimeraError {
}

declare interface Verdict {
    verdict: 'winner' | 'tie' | 'none_passed' | 'unverified';
    winner: string | null;
    /** The lane to land when none is named: the winner, or one of a tie whose results are identical or behave alike. */
    pick: string | null;
    /** Why that one, in a tie of results that behave alike. */
    pickedBecause: string | null;
    basis: Basis;
    summary: string;
    check: Check | null;
    base: CheckState;
    /** The user skipped the checks. */
    skipped: boolean;
    /** The commands of `[race] checks`. */
    gates: GateEvidence[];
    /** Why the check could not run on the base or on any lane. The verdict is then `unverified`, and no lane is fit. */
    setupFault: SetupFault | null;
    /** The first few tests that are red on the base and on every lane. */
    setAside: string[];
    lanes: LaneVerdict[];
    /** A lane that was out before the cross-tests has no row or column, and one that wrote no test has no column. */
    matrix: MatrixCell[];
    /** Those that decide the verdict come first. */
    disputes: Dispute[];
    probes: ProbeResult[];
    choice: Choice | null;
    /** An examiner could settle what the evidence leaves open, and none has examined these results to the end. */
    open: boolean;
}

/** What only the worker can know of a turn. It sets a field only when the thing happened. */
declare interface WorkerFacts {
    stopped_reason: string;
    model: string | null;
    context_peak_tokens: number | null;
    tokens_per_second: number | null;
    route_meta: Record<string, unknown> | null;
    tainted: boolean;
    tainted_by: string[];
    memory_facts_used: number;
    memory_layer: string | null;
    memory_saved: string | null;
    memory_consolidated: number;
    fused: boolean;
    repo_map_used: boolean;
    /** The model that served each role that ran. */
    roles_used: Record<string, string>;
    /** What confined the turn's commands. Null for a worker that runs them its own way. */
    sandbox: string | null;
    /** The profile of an agent that Chimera did not write. */
    external: string | null;
    auto_approved: string[];
    refused_writes: string[];
    /** The calls that were not allowed to run, if any. */
    denied_calls?: string[];
}

/**
 * Tells a worker's writes in the user's own folder from the user's. A worker that calls `begin` must report them all.
 */
declare interface WriteLog {
    begin(): Promise<void>;
    /** Calls `write`, which is to give the file at this real path that content. */
    file(path: string, content: Uint8Array, write: () => Promise<void>): Promise<void>;
    /** Calls `run`. Whatever changes until it has ended counts as the worker's. */
    command<T>(run: () => Promise<T>): Promise<T>;
}

export { }
