<script setup lang="ts">
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuSeparator,
  DropdownMenuTrigger,
} from 'reka-ui'
import { type MenuItem, usePopupMenu } from './popup-menu.ts'

const menu = usePopupMenu()
let picked: MenuItem | undefined

/** The item runs last, so that it can move the focus on. */
function finish(): void {
  const opener = menu.current?.opener
  if (opener instanceof HTMLElement) opener.focus()
  menu.current = null
  picked?.run()
  picked = undefined
}
</script>

<template>
  <DropdownMenuRoot v-if="menu.current" default-open>
    <DropdownMenuTrigger
      as="span"
      class="anchor"
      aria-label="Actions"
      :style="{ left: `${menu.current.at.x}px`, top: `${menu.current.at.y}px` }"
    />
    <DropdownMenuPortal>
      <DropdownMenuContent
        align="start"
        :side-offset="3"
        :collision-padding="8"
        as-child
        @close-auto-focus.prevent="finish"
      >
        <div class="menu floating">
          <template v-for="(group, index) in menu.current.groups" :key="index">
            <DropdownMenuSeparator v-if="index" class="line" />
            <DropdownMenuItem
              v-for="item in group"
              :key="item.label"
              class="item row"
              @select="picked = item"
            >
              <component :is="item.icon" class="muted" />
              <span class="cut grow">{{ item.label }}</span>
              <span class="small faint" aria-hidden="true">{{ item.shortcut }}</span>
            </DropdownMenuItem>
          </template>
        </div>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>

<style scoped>
.anchor {
  position: fixed;
}

.menu {
  min-width: 244px;
  padding: 4px;
}

.item {
  height: 28px;
  padding: 0 8px;
  border-radius: 5px;
  outline: none;

  &[data-highlighted] {
    background: var(--accent-soft);
  }
}

.line {
  margin: 4px -4px;
  border-top: 1px solid var(--line);
}
</style>
