<script setup lang="ts">
const TOPICS = {
  'Files like': {
    'orders_*.csv': 'By name, in any folder.',
    '2024/**/*.gz': 'With a slash, by path in the store.',
    '*.{csv,tsv}': 'Either of the two.',
  },
  Category: {
    ignore: 'Keeps its files out of every table.',
    default: 'Takes what no rule matches.',
  },
  'Date pattern': {
    'YYYY-MM-DD': 'Also YYYYMMDD, or just YYYY.',
    'DD-MMM-YYYY': 'With the month’s name, as Mar or March.',
    YYYYMMDD_HH: 'With hours.',
    'YYYYMMDD.csv': 'Text around the date passes over other numbers in the name.',
    none: 'These files have no dates.',
  },
}
</script>

<template>
  <aside class="inspector" aria-label="How rules work" tabindex="0">
    <section class="muted">
      The first rule that matches a file decides its category. Several rules can share one.
    </section>
    <section v-for="(examples, title) in TOPICS" :key="title" class="stack">
      <h3>{{ title }}</h3>
      <p v-for="(meaning, example) in examples" :key="example">
        <span class="mono selectable">{{ example }}</span><br />
        <span class="small muted">{{ meaning }}</span>
      </p>
    </section>
  </aside>
</template>
