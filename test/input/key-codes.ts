const each = (prefix: string, words: string) => words.split(/\s+/).map((word) => prefix + word);

/** Values of `KeyboardEvent.code`: the standard's, and some that only one browser has or had. */
export const KEY_CODES = [
  ...each('Key', 'A B C D E F G H I J K L M N O P Q R S T U V W X Y Z'),
  ...each('Digit', '0 1 2 3 4 5 6 7 8 9'),
  ...Array.from({ length: 24 }, (_, i) => `F${i + 1}`),
  ...each('Arrow', 'Up Down Left Right'),
  ...each('', 'Alt Bracket Control Meta OS Shift').flatMap((key) => each(key, 'Left Right')),
  ...each('Intl', 'Backslash Hash Ro Yen'),
  ...each('Lang', '1 2 3 4 5'),
  ...each('Browser', 'Back Favorites Forward Home Refresh Search Stop'),
  ...each('Launch', 'App1 App2 Assistant ControlPanel Mail MediaPlayer ScreenSaver'),
  ...each('Mail', 'Forward Reply Send'),
  ...each('Media', 'FastForward Pause Play PlayPause Record Rewind Select Stop'),
  ...each('MediaTrack', 'Next Previous'),
  ...['AudioVolume', 'Volume'].flatMap((key) => each(key, 'Down Mute Up')),
  ...each(
    'Numpad',
    `0 1 2 3 4 5 6 7 8 9 Add Backspace Clear ClearEntry Comma Decimal Divide Enter Equal Hash
    MemoryAdd MemoryClear MemoryRecall MemoryStore MemorySubtract Multiply ParenLeft ParenRight
    Star Subtract`,
  ),
  ...each(
    '',
    `Abort Again Backquote Backslash Backspace BrightnessDown BrightnessUp CapsLock Comma
    ContextMenu Convert Copy Cut Delete Eject End Enter Equal Escape Find Fn FnLock Help Hiragana
    Home Hyper Insert KanaMode Katakana KeyboardLayoutSelect Minus NonConvert NumLock Open PageDown
    PageUp Paste Pause Period Power PrintScreen Props Quote Resume ScrollLock Select SelectTask
    Semicolon ShowAllWindows Slash Sleep Space Super Suspend Tab Turbo Undo Unidentified WakeUp
    ZoomToggle`,
  ),
];
