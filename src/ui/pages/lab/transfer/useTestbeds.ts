import { playableTestbeds, type Testbed } from '../../../../experiments/transfer';
import type { Config } from '../../../../training/config/schema';
import { useAnswer } from '../../../components/useAnswer';

/** Those that the run's policy can play, which are none until that is known. */
export function useTestbeds(config: Config): { testbeds: Testbed[]; error?: string } {
  const { value = [], error } = useAnswer(() => playableTestbeds(config), [config]);
  return { testbeds: value, error };
}
