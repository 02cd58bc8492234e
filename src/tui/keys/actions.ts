interface ActionSpec {
  keys: readonly string[];
  /** For the help screen. */
  does: string;
}

const RACE = {
  cancel_all: { keys: ['ctrl+c'], does: 'cancel every lane; twice quits' },
  quit: { keys: ['ctrl+d'], does: 'save and quit; asks whether to detach or stop running lanes' },
  show_races: { keys: ['alt+l', 'left'], does: 'back to the list of races; this one goes on' },
  cancel_focused: { keys: ['ctrl+g'], does: 'cancel the focused lane' },
  show_results: { keys: ['ctrl+r'], does: 'review the diffs and the verdict' },
  toggle_broadcast: { keys: ['ctrl+b'], does: 'write to all lanes, or to the focused one' },
  smart_tab: { keys: ['tab'], does: 'complete, or focus the next lane' },
  focus_prev_lane: { keys: ['shift+tab'], does: 'focus the previous lane' },
  toggle_zoom: { keys: ['alt+z'], does: 'zoom the focused pane' },
  toggle_reasoning: { keys: ['ctrl+e'], does: 'show or fold reasoning' },
  toggle_expand: { keys: ['ctrl+x'], does: 'show or fold tool calls' },
  toggle_sidebar: { keys: ['ctrl+t'], does: 'show or hide the sidebar' },
  scroll_up: { keys: ['pageup'], does: 'scroll the focused pane up' },
  scroll_down: { keys: ['pagedown'], does: 'scroll it down' },
  dismiss: { keys: ['escape'], does: 'back to the newest text; hide messages' },
  show_transcript: { keys: ['ctrl+f'], does: 'page through the whole transcript' },
  search_transcript: { keys: ['ctrl+s'], does: 'search the transcript' },
  copy_selection: { keys: ['ctrl+y'], does: 'copy the selection, or the last answer' },
  clear_focused: { keys: ['ctrl+o'], does: 'make the focused lane forget its conversation' },
  clear_lane: { keys: ['ctrl+l'], does: 'empty the focused pane and redraw' },
  open_editor: { keys: ['alt+e'], does: 'write the message in $EDITOR' },
  show_help: { keys: ['f1'], does: 'this help' },
  suspend: { keys: ['ctrl+z'], does: 'suspend; fg comes back' },
} satisfies Record<string, ActionSpec>;

const PAGER = {
  close: { keys: ['escape', 'q'], does: 'go back' },
  line_down: { keys: ['down', 'j'], does: 'down a line' },
  line_up: { keys: ['up', 'k'], does: 'up a line' },
  page_down: { keys: ['pagedown', 'space'], does: 'down a page' },
  page_up: { keys: ['pageup', 'b'], does: 'up a page' },
  go_top: { keys: ['home', 'g'], does: 'to the start' },
  go_end: { keys: ['end', 'G'], does: 'to the end' },
  search: { keys: ['/'], does: 'search' },
  next_match: { keys: ['n'], does: 'next match' },
  prev_match: { keys: ['N'], does: 'previous match' },
  next_section: { keys: [']'], does: 'next file, or next part of a huge transcript' },
  prev_section: { keys: ['['], does: 'previous file or part' },
  plain_mode: { keys: ['p'], does: 'text as it was written' },
  keep_probe: { keys: ['K'], does: 'after /try, keep the command as a probe' },
  copy: { keys: ['y'], does: 'copy the selection, or everything' },
} satisfies Record<string, ActionSpec>;

const REVIEW = {
  next_result: { keys: ['tab', 'right'], does: 'next lane' },
  prev_result: { keys: ['shift+tab', 'left'], does: 'previous lane' },
  toggle_split: { keys: ['s'], does: 'unified or side by side' },
  compare: { keys: ['c'], does: 'compare with another lane, the base or the last review' },
  side_by_side: { keys: ['S'], does: 'this file beside the next lane’s' },
  comment: { keys: ['m'], does: 'comment on a line' },
  send_comments: { keys: ['M'], does: 'send each lane its comments' },
  tick_file: { keys: ['x'], does: 'tick this file, to land only what is ticked' },
  tick_all: { keys: ['X'], does: 'tick all of this lane but its scratch files' },
  toggle_verdict: { keys: ['v'], does: 'the whole verdict, or the diff' },
  test_right: { keys: ['r'], does: 'the disputed test or probe is right' },
  test_wrong: { keys: ['w'], does: 'it is wrong' },
  next_dispute: { keys: ['d'], does: 'next disputed test' },
  examine: { keys: ['e'], does: 'have an examiner write probes' },
  adopt_probes: { keys: ['T'], does: 'ask the winner to keep the deciding probes as tests' },
  // Capitals, because these write to the user's files and `l` is next to `j` and `k`.
  land: { keys: ['L'], does: 'land this lane, or the ticked files' },
  land_file: { keys: ['O'], does: 'land only this file' },
  undo: { keys: ['U'], does: 'take back the last landing' },
} satisfies Record<string, ActionSpec>;

const LIST = {
  open_race: { keys: ['enter', 'right'], does: 'open the race' },
  new_race: { keys: ['n'], does: 'start another race' },
  pick_lanes: { keys: ['m'], does: 'start one with other agents' },
  toggle_projects: { keys: ['a'], does: 'every project, or this one' },
} satisfies Record<string, ActionSpec>;

/** Every action that `[tui.keybinds]` can move, by where it works. The review also has the pager's. */
export const ACTIONS = { race: RACE, pager: PAGER, review: REVIEW, list: LIST };

export type Scope = keyof typeof ACTIONS;
export type ActionIn<S extends Scope> = S extends Scope ? keyof (typeof ACTIONS)[S] : never;
export type Action = ActionIn<Scope>;

export const OLD_NAMES = new Map<string, Action>([
  ['cancel', 'cancel_all'],
  ['clear_convo', 'clear_focused'],
]);
/** These cannot be left without a key, or the user could not leave the screen. */
export const ALWAYS_BOUND: readonly Action[] = ['cancel_all', 'quit', 'close'];
