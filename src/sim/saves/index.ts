// Turns one tick of a match into text and back. Start at format.ts, which shows the stored format.
// parse.ts checks a text without touching the match.
export { formatSave, type SavedMatch } from './format';
export { loadSave, parseSave, settingsOfSave } from './parse';
export { SaveError } from './save-error';
