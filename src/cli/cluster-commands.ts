import { type Command, Option } from 'commander'
import { addBucketOptions } from './bucket-options.ts'

const clusters = (): Promise<typeof import('./cluster.ts')> => import('./cluster.ts')

/** The command's action gets the cluster itself. */
export function addClusterOption(command: Command): void {
  command
    .optionsGroup('Where it runs:')
    .option('--cluster <name>', 'on this saved cluster, and not on this computer')
    .hook('preAction', async () => {
      const { cluster: name, workspace } = command.opts()
      if (name !== undefined)
        command.setOptionValue('cluster', await (await clusters()).named(name, workspace))
    })
}

export function addClusterCommands(program: Command): void {
  const cluster = program
    .command('cluster')
    .description('save and test the Spark clusters that work can run on')
  addBucketOptions(
    cluster
      .command('add')
      .description('save a cluster, or replace the one of that name')
      .argument('<name>')
      .argument('<url>', 'its Thrift server, as spark://USER@HOST:PORT; add its /PATH for HTTP')
      .requiredOption('--storage <place>', 'a folder with one path on every machine, or s3://BUCKET/PREFIX')
      .addOption(
        new Option('--tls <mode>', 'verify for every host but this computer, if left out').choices([
          'verify',
          'off',
        ]),
      )
      .option('--ca-file <pem>', 'the certificate of an authority to trust'),
  ).action(async (name, url, flags) => (await clusters()).add(name, url, flags))
  cluster
    .command('list')
    .description('list the saved clusters')
    .option('--json', 'print them as JSON')
    .action(async (flags) => (await clusters()).list(flags))
  cluster
    .command('test <name>')
    .description('check all that Sluice needs there, and say what is missing')
    .action(async (name) => (await clusters()).test(name))
  cluster
    .command('prepare')
    .description("write Sluice's engine with Node for executors like this machine, and print its path")
    .argument('<target>', "a folder such as /opt/sluice or the storage's kits, or a .tar.gz to unpack in one")
    .action(async (target) => (await import('./cluster-prepare.ts')).prepareCommand(target))
  cluster
    .command('remove <name>')
    .description('forget a cluster; its tables stay')
    .action(async (name) => (await clusters()).remove(name))
}
