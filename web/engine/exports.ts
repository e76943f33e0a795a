export type { Shardshift } from './api.ts';
export type { CallOptions, Engine, OnProgress, RequestOf, ResultOf, Stage } from './engine.ts';
export { EngineError, EngineFailure, isAborted } from './errors.ts';
export { decodeLink, encodeLink, type LinkState, linkTo } from './link.ts';
export type { ScenarioSource } from './scenario-source.ts';
export { decodeText } from './text.ts';
export type { CommandName } from './types/commands.ts';
export type { Layout, Result } from './types/layout.ts';
export type { Scenario } from './types/scenario.ts';
