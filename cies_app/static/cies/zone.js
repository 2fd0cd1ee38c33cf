// Tells the site the browser's time zone, in which later pages show and read times.

const YEAR_SECONDS = 365 * 24 * 3600;

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone) document.cookie = `cies_zone=${zone}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
