import glue from '../../../dist/engine/full.js';
import { serve } from './serve.ts';

serve(glue);
