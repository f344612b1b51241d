import { Application, Converter, ReflectionKind } from 'typedoc';
import { entryPoints } from './scripts/project.mjs';

/** Types that signatures mention, and that users have no need to name. api/ spells them out. */
const unexported = [
  // Helpers that work out other types
  'ArgsOf',
  'ArrayOfType',
  'Rest',
  'ResultOf',
  'RowArgsOf',
  'SchemaOf',
  // Helpers that work out a game's types from its parsers and its view
  'CheckedBy',
  'CommandOfType',
  'CommandParsers',
  'DataArgument',
  'Examples',
  'GivenCommand',
  'GivenTo',
  'OwnView',
  'Refusal',
  'ServerOnly',
  'SettingsOf',
  'StateOrView',
  'ViewOf',
  // Helpers that work out the fields that `replicate` may name
  'FieldOf',
  'FieldRules',
  'ItemOf',
  'VectorPath',
  // The names of columns
  'Floats',
  'Moving',
  'POSE_NAMES',
  'Predicted',
  'Turning',
  // What we use of other libraries' objects
  'ClientLike',
  'CloseEventLike',
  'AnyPayload',
  'HttpServer',
  'QuaternionLike',
  'StandardSchemaLike',
  'VectorLike',
  'NodeWorkerLike',
  'WebWorkerLike',
  'src/babylon/offscreen/page.ts:WorkerLike',
];

/**
 * Names each module as users import it.
 *
 * @param {Application} app
 */
function nameModules(app) {
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.getChildrenByKind(ReflectionKind.Module)) {
      module.name = entryPoints.find(({ name }) => name === module.name)?.specifier ?? module.name;
    }
  });
}

/**
 * Wants a comment on every export, but for `…Options`, whose fields say it all. TypeDoc's own check
 * cannot ask that of functions without asking it of every method too.
 *
 * @param {Application} app
 */
function requireComments(app) {
  app.on(Application.EVENT_VALIDATE_PROJECT, (project) => {
    for (const each of project.getReflectionsByKind(ReflectionKind.SomeExport)) {
      if (!each.isDeclaration() || each.kindOf(ReflectionKind.Module | ReflectionKind.Reference))
        continue;
      const isExplained = [each, ...(each.signatures ?? [])].some((part) => part.hasComment());
      if (!isExplained && !each.name.endsWith('Options')) {
        app.logger.validationWarning(`${each.getFriendlyFullName()} has no doc comment`);
      }
    }
  });
}

/** @type {import('typedoc').TypeDocOptions} */
export default {
  entryPoints: entryPoints.map(({ source }) => source),
  tsconfig: 'tsconfig.reference.json',
  plugin: [nameModules, requireComments],
  // What our streams inherit from RxJS has its own reference.
  excludeExternals: true,
  // `npm run typecheck` does that.
  skipErrorChecking: true,

  out: 'reference',
  readme: 'none',
  disableSources: true,
  customCss: 'typedoc.css',
  navigation: { includeFolders: false },
  groupOrder: ['Functions', 'Namespaces', 'Variables', 'Classes', '*'],
  useFirstParagraphOfCommentAsSummary: true,

  treatWarningsAsErrors: true,
  validation: { invalidLink: true, notExported: true },
  intentionallyNotExported: unexported,
};
