<script setup lang="ts">
import { Link } from '@lucide/vue'
import { tidyAddress } from '../links.ts'

const address = defineModel<string>({ required: true })

function commit({ target }: Event): void {
  const input = target as HTMLInputElement
  const tidy = tidyAddress(input.value)
  input.setCustomValidity(
    tidy || !input.value.trim() ? '' : 'Give a host name, such as beer.stackexchange.com.',
  )
  if (input.reportValidity()) address.value = input.value = tidy
}
</script>

<template>
  <label class="row" title="Where the links to posts and users lead">
    <Link class="faint" />
    <input
      class="field inline"
      aria-label="Site address"
      placeholder="Add the site’s address for links"
      :value="address"
      @change="commit"
    />
  </label>
</template>

<style scoped>
label {
  gap: 0;
  margin-left: 6px;
}

input {
  max-width: 280px;
  height: 24px;
  padding: 0 5px;
  field-sizing: content;
}
</style>
