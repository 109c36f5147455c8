const FACILITIES =
  'kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp audit alert clock local0 local1 local2 local3 local4 local5 local6 local7'.split(
    ' ',
  )
const SEVERITIES = ['emerg', 'alert', 'crit', 'err', 'warning', 'notice', 'info', 'debug']

export const SYSLOG_FIELDS = [
  'facility',
  'severity',
  'time',
  'host',
  'app',
  'process',
  'message_id',
  'structured_data',
  'message',
] as const
export type SyslogMessage = Partial<Record<(typeof SYSLOG_FIELDS)[number], string>>

const PRIORITY = /^<(\d{1,3})>/
const ELEMENT = String.raw`\[[^ \]"=]+(?: [^ \]"=]+="(?:[^"\\]|\\.)*")*\]`
const RFC_5424 = new RegExp(
  String.raw`^1 (\S+) (\S+) (\S+) (\S+) (\S+) (-|(?:${ELEMENT})+)(?: \uFEFF?(.*))?$`,
  's',
)
/** Many senders put an ISO time here, and local ones leave out the host. */
const RFC_3164 =
  /^([A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d|\d{4}-\d\d-\d\dT\S+) (?:(\S*[^\s:]) )?(?:([^\s:[]{1,48})(?:\[([^\]\s]*)\])?: ?)?(.*)$/s

/** What fits neither RFC is kept whole as the message, as RFC 3164 asks of a relay. */
export function parseSyslog(line: string): SyslogMessage {
  const [mark, digits] = PRIORITY.exec(line) ?? []
  const facility = FACILITIES[Number(digits) >> 3]
  if (!mark || !facility) return { message: line }
  const [priority, rest] = [{ facility, severity: SEVERITIES[Number(digits) & 7] }, line.slice(mark.length)]
  const modern = RFC_5424.exec(rest)
  if (modern) {
    const [time, host, app, process, message_id, structured_data] = modern
      .slice(1, 7)
      .map((field) => (field === '-' ? undefined : field))
    return { ...priority, time, host, app, process, message_id, structured_data, message: modern[7] }
  }
  const [, time, host, app, process, message = rest] = RFC_3164.exec(rest) ?? []
  return { ...priority, time, host, app, process, message }
}
