import '@fontsource-variable/inter/index.css'
import './theme.css'
import './base.css'
import './controls.css'
