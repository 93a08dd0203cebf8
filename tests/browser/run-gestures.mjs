// Real pointer paths, for the tests of the run list and the runs table.
export const viewOf = (page) => page.locator('tensor-pane').evaluate((pane) => pane.view);

export async function dragMouse(page, [x, y], [toX, toY]) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(toX, toY, { steps: 6 });
  await page.mouse.up();
}

export async function dragFinger(page, [x, y], [toX, toY]) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', { x, y });
  for (let i = 1; i <= 6; i += 1) await touch('touchMove', { x: x + ((toX - x) * i) / 6, y: y + ((toY - y) * i) / 6 });
  await touch('touchEnd');
  await session.detach();
}
