import glue from '../../../dist/engine/core.js';
import { serve } from './serve.ts';

serve(glue);
