import { serve } from "../channel/serve.js";
import { OpenCvEngine } from "./engine.js";

serve(OpenCvEngine);
