import type { Locator, Page } from '@playwright/test';
import { enter, openExplorer, reportOf } from './page.ts';

/** Goes from the first screen to the form of a real run, with these phases. */
export async function startPlanning(page: Page, phases: [length: string, tokens: string][]) {
  await openExplorer(page);
  await enter(page, 'Plan a run');
  await page.getByRole('button', { name: 'Edit the scenario' }).click();
  const form = page.getByRole('complementary');
  const { plan } = await reportOf(page);
  for (let phase = plan.phases.length; phase > phases.length; phase--) {
    await form.getByRole('button', { name: `Remove phase ${phase}` }).click();
  }
  for (const [index, [length, tokens]] of phases.entries()) {
    await fill(form, `Length of phase ${index + 1}`, length);
    await fill(form, `Tokens in phase ${index + 1}`, tokens);
  }
  return form;
}

export const fill = (form: Locator, name: string, text: string) =>
  form.getByRole('textbox', { name: new RegExp(`^${name}$`, 'i') }).fill(text);

export const choose = (form: Locator, name: string, label: string) =>
  form.getByRole('combobox', { name, exact: true }).selectOption({ label });

/** Follows the bar to one of the explorer's questions. */
export const goTo = (page: Page, question: string) =>
  page.getByRole('navigation').getByRole('button', { name: question, exact: true }).click();
