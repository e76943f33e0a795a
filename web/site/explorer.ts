import '../components/shard-shift.ts';
import { keepAddressInStep } from './address.ts';

const element = document.querySelector('shard-shift');
if (element) keepAddressInStep(element);
