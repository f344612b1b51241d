export { connectColyseus } from './connect-colyseus';
