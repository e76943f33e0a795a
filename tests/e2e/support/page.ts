import { expect, type Locator, type Page } from '@playwright/test';
import { encodeLink } from '../../../web/engine/link.ts';

export const teaching = { version: 1, cost_model: 'teaching' } as const;

/** The report of an element, once it answers the scenario as it stands. */
export async function reportOf(within: Page | Locator) {
  const element = 'goto' in within ? within.locator('shard-shift').first() : within;
  await expect(element).toHaveAttribute('data-state', 'ready');
  return element.evaluate((ready: any) => ready.report);
}

export async function openExplorer(page: Page, scenario?: any, view?: object) {
  await page.goto(scenario ? `./#${encodeLink({ scenario, view })}` : './');
  if (!scenario) await page.waitForURL(/#v1\./);
  return reportOf(page);
}

export const door = (page: Page, name: string) =>
  page.getByRole('group', { name: 'What you came for' }).getByRole('button', { name });

/** Goes through one of the four doors, by keyboard. */
export async function enter(page: Page, name: string) {
  await door(page, name).press('Enter');
  await expect(door(page, name)).toHaveAttribute('aria-current', 'page');
  return reportOf(page);
}

/** Drags a slider from its middle to its right end, a few pixels at a time. */
export async function drag(page: Page, slider: Locator) {
  await slider.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await slider.boundingBox())!;
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 12 });
  await page.mouse.up();
}

/** Waits until every view that is mounted has caught up and has its answer. */
export async function allDrawn(page: Page) {
  await expect(page.locator('ss-mount:not([data-drawn]), ss-mount .place')).toHaveCount(0);
  await expect(page.getByText('Working…')).toHaveCount(0);
}
