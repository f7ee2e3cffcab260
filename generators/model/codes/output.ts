export const outputCodes = {
  usage: 'The command line is wrong. The exit code is 2.',
  'io-failed': 'The system refused a read or a write.',
  'source-changed': 'A source file changed between being checked and being copied.',
  'internal-error': 'hostpack itself failed. Set `HOSTPACK_DEBUG=1` for the stack trace, and report it.',
};
