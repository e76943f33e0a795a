export const SCHEMA_FILE = 'scenario-v1.schema.json';
