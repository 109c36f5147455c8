import './ui/styles.ts'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import AppWindow from './AppWindow.vue'

createApp(AppWindow).use(createPinia()).mount('#app')
