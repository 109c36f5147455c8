<script setup lang="ts">
import { COMMANDS } from '../../contract/commands.ts'
import { shortcut } from '../ui/keys.ts'
import ModalDialog from '../ui/ModalDialog.vue'

const GROUPS = {
  'In the menus': Object.fromEntries(
    Object.values(COMMANDS).flatMap(({ label, keys }) => (keys ? [[label.replace('…', ''), keys]] : [])),
  ),
  'In the grid': {
    Move: 'Arrows, PgUp, PgDn',
    'Jump to an edge': 'Mod+Arrows',
    'First or last cell': 'Mod+Home, End',
    'Extend the selection': 'Shift+any move',
    Copy: 'Mod+C',
    'Copy with names': 'Mod+Shift+C',
    'Show the whole value': 'Enter',
    'Sort by the column': 'S',
    'Filter or profile it': 'F, P',
    'Narrow or widen it': 'Alt+Left, Right',
    'All actions': 'Shift+F10',
  },
  'With steps': {
    'Go from step to step': 'Up, Down',
    'Open or close a step': 'Enter, Esc',
    'Move a step or a column': 'Alt+Up, Down',
    'Turn a step off or on': 'D',
    'Remove a step': 'Delete',
  },
  'In a chart': {
    'Step through the marks': 'Left, Right',
    'Change the series': 'Up, Down',
    'Show a mark’s rows': 'Enter',
    'Choose a period': 'Shift+Arrows, Enter',
  },
  'In the SQL editor': {
    'Run the query': 'Mod+Enter',
    'Cancel it': 'Esc',
    'Complete a name': 'Ctrl+Space, then Tab',
  },
  'In the catalog': {
    'Move in a calendar': 'Arrows, PgUp, PgDn',
    'Pick a range of dates': 'Shift+any move',
    'Move a rule': 'Alt+Up, Down',
  },
}
</script>

<template>
  <ModalDialog title="Keyboard shortcuts" description="Tab reaches every other control." :width="1040">
    <div class="groups">
      <section v-for="(shortcuts, title) in GROUPS" :key="title" class="stack">
        <h3>{{ title }}</h3>
        <dl class="form">
          <template v-for="(keys, action) in shortcuts" :key="action">
            <dt>{{ action }}</dt>
            <dd>
              <kbd class="tag">{{ shortcut(keys) }}</kbd>
            </dd>
          </template>
        </dl>
      </section>
    </div>
  </ModalDialog>
</template>

<style scoped>
.groups {
  columns: 3;
  column-gap: 36px;

  > section {
    margin-bottom: 16px;

    + section {
      break-inside: avoid;
    }
  }

  dl {
    row-gap: 3px;
  }
}

kbd {
  color: var(--text);
  font-family: inherit;
}
</style>
