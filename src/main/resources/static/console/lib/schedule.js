// @ts-check

/** @type {[RegExp, (...parts: string[]) => string][]} */
const FORMS = [
  [/^0 (\d\d?) (\d\d?) \* \* \*$/, (minute, hour) => `Every day at ${clock(hour, minute)}`],
  [/^0 (\d\d?) (\d\d?) \* \* (?:MON-FRI|1-5)$/, (minute, hour) => `Monday to Friday at ${clock(hour, minute)}`],
  [/^0 (\d\d?) (\d\d?) \* \* ([A-Z]{3}(?:,[A-Z]{3})*)$/, (minute, hour, days) => `${named(days)} at ${clock(hour, minute)}`],
  [/^0 (\d\d?) (\d\d?) (\d\d?) \* \*$/, (minute, hour, day) => `Day ${day} of each month at ${clock(hour, minute)}`],
  [/^0 (\d\d?) \* \* \* \*$/, (minute) => `Every hour at minute ${minute}`],
  [/^0 0 [*0]\/(2|3|4|6|8|12) \* \* \*$/, (hours) => `Every ${hours} hours`],
  [/^0 [*0]\/([2-6]|10|12|15|20|30) \* \* \* \*$/, (minutes) => `Every ${minutes} minutes`],
  [/^0 \* \* \* \* \*$/, () => "Every minute"],
  [/^[*0]\/([2-6]|10|12|15|20|30) \* \* \* \* \*$/, (seconds) => `Every ${seconds} seconds`],
  [/^@(HOURLY|DAILY|WEEKLY|MONTHLY|YEARLY)$/, named],
];

/** @type {(hour: string, minute: string) => string} */
const clock = (hour, minute) => `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`;

/** @param {string} words */
function named(words) {
  return words.replace(/\B\w+/g, (rest) => rest.toLowerCase()).replaceAll(",", ", ");
}

/**
 * A cron expression in words, or nothing for a rare one.
 * @param {string} cron
 */
export function scheduleInWords(cron) {
  const fields = cron.trim().toUpperCase().replace(/\s+/g, " ").replaceAll("?", "*");
  const [pattern, words] = FORMS.find(([form]) => form.test(fields)) ?? [];
  return words?.(...(pattern?.exec(fields) ?? []).slice(1));
}
