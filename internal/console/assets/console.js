// The pages work without this script, in UTC and with no copy buttons.
'use strict';

// The server writes times in the zone that this cookie names. Reloading only when the cookie has just changed keeps a
// zone that the server does not know from looping, and a page that answers a form is never reloaded.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const zoneIsSaved = () => document.cookie.split('; ').includes(`linkdesk_zone=${zone}`);
if (zone && !zoneIsSaved()) {
  document.cookie = `linkdesk_zone=${zone}; path=/admin; max-age=31536000; samesite=lax`;
  const page = document.documentElement.dataset;
  if (zoneIsSaved() && page.zone !== zone && 'reloads' in page) location.reload();
}
document.documentElement.classList.add('scripted');

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // The clipboard API needs https or localhost.
    const area = Object.assign(document.createElement('textarea'), {value: text, className: 'skip'});
    document.body.append(area);
    area.select();
    const copied = document.execCommand('copy');
    area.remove();
    return copied;
  }
}

document.addEventListener('click', async ({target}) => {
  const button = target.closest('[data-copy]');
  if (!button) return;
  button.textContent = await copy(button.dataset.copy) ? 'Copied' : 'Not copied';
  button.focus();
  setTimeout(() => { button.textContent = 'Copy'; }, 2000);
});

document.addEventListener('submit', event => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Enter would press the form's first button, and the offer has its own.
document.querySelector('.offer')?.addEventListener('keydown', event => {
  if (event.key !== 'Enter' || !event.target.matches('input')) return;
  event.preventDefault();
  event.currentTarget.querySelector('button').click();
});
