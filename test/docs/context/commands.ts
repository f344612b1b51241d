export declare const chat: HTMLElement, notice: HTMLElement;
