import '@fontsource-variable/inter/index.css'
import './ui/theme.css'
import './ui/base.css'
import './ui/controls.css'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import AppWindow from './AppWindow.vue'

createApp(AppWindow).use(createPinia()).mount('#app')
